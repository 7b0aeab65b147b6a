#include "bot/program/sandbox/adapters.hpp"

#include <fmt/format.h>

#include <set>

#include "base/path_parts.hpp"
#include "base/source_tokens.hpp"
#include "bot/program/sandbox/scratch.hpp"

namespace letterpile::embedded {
std::span<const std::pair<std::string_view, std::string_view>> shims();
}  // namespace letterpile::embedded

namespace letterpile::bot {
namespace {

/// `path` may start with "./", as arguments do.
ProgramFile* file_at(SandboxSpec& spec, std::string_view path) {
  const auto found = std::ranges::find(spec.files, path.substr(path.starts_with("./") ? 2 : 0), &ProgramFile::path);
  return found == spec.files.end() ? nullptr : &*found;
}

bool any_file_says(const SandboxSpec& spec, std::initializer_list<std::string_view> texts) {
  return std::ranges::any_of(spec.files, [&](const ProgramFile& file) {
    return std::ranges::any_of(texts, [&](auto text) { return file.content.find(text) != std::string::npos; });
  });
}

/// Gives its path in the sandbox. No path of an author's starts with a dot.
std::string add_shim(SandboxSpec& spec, std::string_view name) {
  const auto shims = embedded::shims();
  const auto shim = std::ranges::find(shims, name, [](const auto& file) { return file.first; });
  spec.files.push_back({fmt::format(".shims/{}", name), std::string(shim->second)});
  return fmt::format("{}/.shims/{}", working_directory, name);
}

struct JavaNames {
  /// With a dot at its end, unless it is empty.
  std::string package;
  std::string public_class;
  /// As the machine calls it: "Outer$Inner".
  std::string main_class;
};

JavaNames read_java_names(std::string_view source) {
  const auto tokens = source_tokens(source, Comments::slashes);
  JavaNames names;
  std::vector<std::string_view> open;  // For each brace, the class that it opens, if any.
  std::string_view declared;
  bool is_public = false;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const SourceToken& token = tokens[at];
    if (token.is("package")) {
      for (++at; at < tokens.size() && !tokens[at].is(";"); ++at) names.package += tokens[at].text;
      names.package += '.';
    } else if (token.is("public")) {
      is_public = open.empty();
    } else if (token.is("class") || token.is("interface") || token.is("enum") || token.is("record")) {
      if (tokens[at + 1].kind == SourceToken::Kind::word) declared = tokens[at + 1].text;
      if (is_public && open.empty()) names.public_class = declared;
    } else if (token.is("{")) {
      open.push_back(std::exchange(declared, {}));
      is_public = false;
    } else if (token.is("}") && !open.empty()) {
      open.pop_back();
    } else if (begins_with(SourceTokens(tokens).subspan(at), {"void", "main", "("}) &&
               (names.main_class.empty() || (open.size() == 1 && open.front() == names.public_class))) {
      names.main_class.clear();
      for (const std::string_view name : open) (names.main_class += names.main_class.empty() ? "" : "$") += name;
    }
  }
  return names;
}

/// The first string that `key` is set to in a TOML file.
std::string toml_value(const ProgramFile* file, std::string_view key, std::string_view otherwise) {
  const auto tokens = source_tokens(file == nullptr ? std::string_view() : file->content, Comments::hash);
  for (size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (tokens[at].is(key) && tokens[at + 1].is("=") && tokens[at + 2].kind == SourceToken::Kind::string) {
      return std::string(tokens[at + 2].text);
    }
  }
  return std::string(otherwise);
}

/// So that it can be passed on as a variable.
std::string short_name(std::string name) {
  constexpr size_t most_bytes = 200;
  name.resize(std::min({name.size(), name.find('\0'), most_bytes}));
  return name;
}

}  // namespace

void adapt_python(SandboxSpec& spec) {
  const ProgramFile* const main = file_at(spec, spec.main);
  if (main == nullptr) return;
  const std::string path = main->path;
  std::string search;
  const auto search_in = [&](std::string_view folder) {
    search += fmt::format("{}{}/{}", search.empty() ? "" : ":", working_directory, folder);
  };
  if (has_run(source_tokens(main->content, Comments::hash), {"from", "."})) {
    std::string module = path.substr(0, path.rfind('.'));
    std::ranges::replace(module, '/', '.');
    if (!path_parts::folder(path).empty()) spec.variables["MODULE"] = module;
  }
  // Python adds the main file's own folder.
  for (std::string_view folder = path_parts::folder(path); !folder.empty();)
    search_in(folder = path_parts::parent(folder));
  if (std::ranges::any_of(spec.files, [](const ProgramFile& file) { return file.path.starts_with("src/"); })) {
    search_in("src");
  }
  if (any_file_says(spec, {"multiprocessing", "ProcessPoolExecutor"})) {
    add_shim(spec, "sitecustomize.py");
    search_in(".shims");
  }
  if (!search.empty()) spec.variables["PYTHONPATH"] = search;
}

void adapt_c(SandboxSpec& spec) {
  std::set<std::string_view> folders;
  std::set<std::string> included;
  for (const ProgramFile& file : spec.files) {
    for (auto folder = path_parts::folder(file.path); !folder.empty(); folder = path_parts::parent(folder)) {
      folders.insert(folder);
    }
    const auto tokens = source_tokens(file.content, Comments::slashes);
    for (size_t at = 2; at < tokens.size(); ++at) {
      if (tokens[at - 2].is("#") && tokens[at - 1].is("include")) included.emplace(path_parts::name(tokens[at].text));
    }
  }
  // After the system's, so that an author's time.h does not hide the library's.
  std::string flags;
  for (const std::string_view folder : folders) {
    flags += "-idirafter ";
    for (const char byte : folder) (flags += '\\') += byte;
    flags += '\n';
  }
  spec.files.push_back({".folders", flags});
  std::erase_if(spec.arguments, [&](const std::string& path) {
    const auto tokens = source_tokens(file_at(spec, path)->content, Comments::slashes);
    return included.contains(std::string(path_parts::name(path))) && !has_run(tokens, {"main", "("});
  });
}

void adapt_java(SandboxSpec& spec) {
  for (std::string& argument : spec.arguments) {
    ProgramFile& file = *file_at(spec, argument);
    const JavaNames names = read_java_names(file.content);
    const bool is_main = argument == spec.main;
    const std::string proper = fmt::format("{}{}.java", path_parts::folder(file.path), short_name(names.public_class));
    if (!names.public_class.empty() && file_at(spec, proper) == nullptr) argument = "./" + (file.path = proper);
    if (!is_main) continue;
    spec.main = argument;
    spec.variables["CLASS"] = short_name(
        names.package + (names.main_class.empty() ? std::string(path_parts::stem(file.path)) : names.main_class));
  }
}

void adapt_javascript(SandboxSpec& spec) {
  if (any_file_says(spec, {"readline(", "readline (", "print(", "printErr("})) {
    spec.variables["PRELOAD"] = add_shim(spec, "codingame.cjs");
  }
}

void adapt_rust(SandboxSpec& spec) {
  const ProgramFile* const manifest = file_at(spec, "Cargo.toml");
  spec.variables["EDITION"] = short_name(toml_value(manifest, "edition", "2021"));
  if (manifest == nullptr || file_at(spec, "src/lib.rs") == nullptr) return;
  std::string crate = short_name(toml_value(manifest, "name", "own"));
  std::ranges::replace(crate, '-', '_');
  // Otherwise the main file has it as a module, or not at all.
  if (!any_file_says(spec, {crate + "::"})) return;
  spec.variables["CRATE"] = crate;
  spec.variables["LIBRARY"] = "src/lib.rs";
}

void adapt_go(SandboxSpec& spec) {
  spec.variables["MODULE"] = "program";
  if (const ProgramFile* const manifest = file_at(spec, "go.mod")) {
    const auto words = path_parts::split(manifest->content, " \t\r\n\"");
    if (const auto key = std::ranges::find(words, "module"); words.end() - key > 1) {
      spec.variables["MODULE"] = short_name(std::string(key[1]));
    }
  }
  std::erase_if(spec.files, [](const ProgramFile& file) { return file.path == "go.mod" || file.path == "go.work"; });
}

}  // namespace letterpile::bot
