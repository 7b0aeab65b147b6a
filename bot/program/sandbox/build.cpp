#include "bot/program/sandbox/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "bot/program/sandbox/sandbox.hpp"
#include "bot/program/sandbox/view.hpp"

namespace letterpile::bot {
namespace {

constexpr Millis build_cpu_time{30'000};
constexpr size_t build_memory_mb = 1024;
/// For a build that compiles its language's library too.
constexpr Millis library_cpu_time{120'000};
constexpr size_t library_scratch_mb = 384;

std::string list_languages(const Languages& languages) {
  if (languages.empty()) return "no language is installed here";
  std::vector<std::string> entries;
  for (const Language& language : languages) {
    entries.push_back(fmt::format("{} ({})", language.name, fmt::join(language.extensions, " ")));
  }
  return fmt::format("the languages here are {}", fmt::join(entries, ", "));
}

bool uses_main(const Language& language) {
  const std::string commands = language.build + language.run;
  return std::ranges::any_of(std::array{"$MAIN", "${MAIN", "$CLASS"},
                             [&](const char* use) { return commands.find(use) != std::string::npos; });
}

/// All but the build, or why the files make no program.
Result<SandboxSpec> plan_program(const Language& language, ProgramFiles files) {
  SandboxSpec spec{.view = make_view(language.programs, language.paths),
                   .limits = {.memory_mb = language.memory_mb},
                   .command = language.run};
  const std::vector<std::string> sources = sources_of(language, files);
  if (sources.empty()) return fail("no file ends in {}", fmt::join(language.extensions, " or "));
  // With "./", no path can be taken for a flag.
  for (const std::string& path : sources) spec.arguments.push_back("./" + path);
  if (uses_main(language)) {
    const auto main = find_main(language, files);
    if (!main) return fail(main.error());
    spec.main = "./" + *main;
  }
  for (ProgramFile& file : files) {
    if (std::ranges::count(sources, file.path) == 0) continue;
    if (file.content.starts_with("\xFF\xFE") || file.content.starts_with("\xFE\xFF")) {
      return fail("{} is saved as UTF-16; save it as UTF-8", quote(file.path));
    }
    // Windows editors write it, and javac refuses it.
    if (file.content.starts_with(ascii::utf8_mark)) file.content.erase(0, ascii::utf8_mark.size());
  }
  spec.files = std::move(files);
  if (language.adapt != nullptr) language.adapt(spec);
  return spec;
}

}  // namespace

Result<Build> build_program(const Languages& languages, const std::string& language, ProgramFiles files,
                            std::stop_token stop, const Languages& elsewhere) {
  Languages known = languages;
  for (const Languages& others : {elsewhere, builtin_languages()}) {
    std::ranges::copy_if(others, std::back_inserter(known), [&](const Language& other) {
      return std::ranges::count(known, other.name, &Language::name) == 0;
    });
  }
  const auto named = std::ranges::find(known, language, &Language::name);
  const Result<const Language*> chosen = language.empty()       ? recognise(known, files)
                                         : named == known.end() ? nullptr
                                                                : &*named;
  if (!chosen) return Build{.log = chosen.error().message + '\n'};
  if (*chosen == nullptr) {
    const std::string problem = language.empty() ? "no file is in a known language" : quote(language) + " is unknown";
    return Build{.log = fmt::format("{}; {}\n", problem, list_languages(languages))};
  }
  const Language& recipe = **chosen;
  if (std::ranges::count(languages, recipe.name, &Language::name) == 0) {
    return Build{recipe.name, fmt::format("it is in {}, and {}\n", recipe.title, list_languages(languages)), nullptr,
                 true};
  }
  Build build{recipe.name};
  auto spec = plan_program(recipe, std::move(files));
  if (!spec) return Build{recipe.name, spec.error().message + '\n'};

  if (!recipe.build.empty()) {
    SandboxSpec compiler = *spec;
    compiler.command = recipe.build;
    compiler.limits.memory_mb = std::max(build_memory_mb, recipe.memory_mb);
    compiler.limits.pretend_locks = true;
    if (recipe.builds_library) compiler.limits.scratch_mb = library_scratch_mb;
    auto run = run_in_sandbox(std::move(compiler), recipe.builds_library ? library_cpu_time : build_cpu_time, stop);
    if (!run) return fail(run.error());
    build.log = std::move(run->output);
    if (!build.log.empty() && !build.log.ends_with('\n')) build.log += '\n';
    if (run->failure) {
      build.log += fmt::format("the build {}\n", *run->failure);
      return build;
    }
    spec->files = std::move(run->files);
  }
  build.program = std::make_shared<const SandboxSpec>(std::move(*spec));
  return build;
}

}  // namespace letterpile::bot
