#include "cli/flags/language_flags.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "base/ascii.hpp"
#include "base/file.hpp"
#include "base/number.hpp"
#include "bot/program/sandbox/sandbox.hpp"
#include "bot/worker/build_cache.hpp"
#include "cli/args/settings_file.hpp"
#include "cli/flags/submission.hpp"
#include "server/ladder/workers.hpp"
#include "server/model/limits.hpp"

namespace letterpile::cli {
namespace {

constexpr size_t least_memory_mb = 16;
constexpr size_t most_memory_mb = 1 << 20;

std::vector<std::string> split_at_spaces(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Result<void> set_starter(bot::Language& language, const std::filesystem::path& path) {
  auto content = read_file(path);
  if (!content) return fail(content.error());
  if (content->size() > server::max_starter_bytes)
    return fail("a starter may have up to {} kB", server::max_starter_bytes >> 10);
  language.starter = {path.filename(), std::move(*content)};
  return {};
}

Result<void> set_language_part(bot::Language& language, const std::string& key, const std::string& value,
                               const std::filesystem::path& folder) {
  if (key == "title") {
    language.title = value;
  } else if (key == "build") {
    language.build = value;
  } else if (key == "run") {
    language.run = value;
  } else if (key == "programs") {
    language.programs = split_at_spaces(value);
  } else if (key == "extensions") {
    language.extensions = split_at_spaces(ascii::lowered(value));
    for (std::string& extension : language.extensions) extension = "." + std::string(ascii::trim(extension, "*.,"));
  } else if (key == "paths") {
    language.paths = split_at_spaces(value);
    for (const std::string& path : language.paths) {
      if (!path.starts_with('/')) return fail("{} does not start with /", quote(path));
    }
  } else if (key == "memory") {
    language.memory_mb = number_from<size_t>(value).value_or(0);
    if (language.memory_mb < least_memory_mb || language.memory_mb > most_memory_mb) {
      return fail("{} is not a number of MB from {} to {}", quote(value), least_memory_mb, most_memory_mb);
    }
  } else if (key == "starter") {
    return set_starter(language, folder / value);
  } else {
    return fail("{} is not title, extensions, programs, paths, build, run, memory or starter", quote(key));
  }
  return {};
}

/// The language of a line `[name]`, which is added if it is new.
Result<bot::Language*> open_language(bot::Languages& languages, std::string_view heading) {
  const std::string name = ascii::lowered(ascii::trim(heading, "[] \t"));
  if (!server::is_language_name(name)) {
    return fail("a language's name has up to {} letters, digits, '-', '+' and '_'", server::max_language_bytes);
  }
  const auto found = std::ranges::find(languages, name, &bot::Language::name);
  return found != languages.end() ? &*found : &languages.emplace_back(bot::Language{.name = name, .title = name});
}

Result<void> read_languages(const std::string& path, bot::Languages& languages) {
  const auto settings = read_settings(path);
  if (!settings) return fail(settings.error());
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  bot::Language* language = nullptr;
  for (const Setting& line : *settings) {
    Result<void> taken = fail("write [NAME] to start a language, and then lines of 'key = value'");
    if (line.name.starts_with('[') && !line.value) {
      taken = open_language(languages, line.name).map([&](bot::Language* opened) { language = opened; });
    } else if (language != nullptr && line.value) {
      taken = set_language_part(*language, line.name, *line.value, folder);
    }
    if (!taken) return fail("{}: {}", line.place, taken.error().message);
  }
  for (bot::Language& each : languages) {
    if (each.extensions.empty() || each.run.empty()) {
      return fail("{}: [{}] needs both 'extensions' and 'run'", file_label(path), each.name);
    }
    if (each.starter.path.empty()) each.starter.path = "main" + each.extensions.front();
  }
  return {};
}

}  // namespace

Flag add_languages_flag(Command command, std::string& path) {
  return command.text("--languages", "FILE", path, "More languages for the sandbox, or changes to the built-in ones");
}

Result<bot::Languages> usable_languages(const std::string& path, std::vector<std::string>& missing) {
  bot::Languages languages = bot::builtin_languages();
  if (const auto read = path.empty() ? Result<void>() : read_languages(path, languages); !read)
    return fail(read.error());
  if (const auto works = bot::check_sandbox(); !works) return fail(works.error());
  missing = bot::drop_missing(languages);
  return languages;
}

Result<std::shared_ptr<const bot::SandboxSpec>> build_path(const std::string& path, const std::string& languages_path) {
  const auto bundle = read_own_project(path);
  if (!bundle) return fail(bundle.error());
  std::vector<std::string> missing;
  const auto build = usable_languages(languages_path, missing).and_then([&](const bot::Languages& languages) {
    return bot::build_program(languages, "", bot::files_of(*bundle));
  });
  if (!build) return fail(build.error());
  std::istringstream log(build->log);
  for (std::string line; std::getline(log, line);) fmt::print(stderr, "{}\n", printable(line));
  if (build->program) return build->program;
  if (build->language.empty() || build->language_missing) {
    for (const std::string& sentence : missing) fmt::print(stderr, "{}\n", sentence);
  }
  return fail("{} could not be built", file_label(path));
}

}  // namespace letterpile::cli
