#include "server/ladder/projects/names.hpp"

#include "base/path_parts.hpp"

namespace letterpile::server {
namespace {

constexpr std::string_view built_reason = "build output";
constexpr std::string_view settings_reason = "files of editors and systems";
constexpr std::string_view old_reason = "old copies";
constexpr std::string_view document_reason = "documents";

bool has_extension(std::string_view name, std::string_view extensions) {
  return is_one_of(path_parts::extension(name), extensions);
}

/// "myTests_2" has "my" and "tests".
std::vector<std::string> words_in_name(std::string_view name) {
  std::string spaced;
  for (char before = ' '; const char byte : name) {
    if (ascii::is_lower(before) && ascii::is_upper(byte)) spaced += ' ';
    spaced += ascii::to_lower(before = byte);
  }
  const auto words = path_parts::split(spaced, " _-.()0123456789");
  return {words.begin(), words.end()};
}

std::string_view aside_for_its_words(std::string_view name) {
  for (const std::string& word : words_in_name(name)) {
    if (is_one_of(word,
                  "test tests testing tester unittest unittests conftest spec bench benches benchmark "
                  "benchmarks catch doctest gtest googletest")) {
      return test_reason;
    }
    if (is_one_of(word, "old backup backups bak copy")) return old_reason;
  }
  return "";
}

}  // namespace

bool is_one_of(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  for (size_t at = 0; (at = words.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

std::string_view never_kept(std::string_view name) {
  if (name.starts_with('.')) return "hidden files";
  if (is_one_of(name, "node_modules site-packages __pypackages__ vcpkg_installed")) return environment_reason;
  if (is_one_of(name, "__pycache__ CMakeFiles DerivedData") || has_extension(name, ".egg-info .dsym .tlog")) {
    return built_reason;
  }
  if (is_one_of(name, "__MACOSX Thumbs.db desktop.ini nbproject") || name.ends_with('~') || name.ends_with('\r') ||
      name.ends_with(":Zone.Identifier") || has_extension(name, ".xcodeproj .xcworkspace")) {
    return settings_reason;
  }
  return "";
}

std::string_view marked_by(std::string_view name) {
  if (is_one_of(name, "pyvenv.cfg conda-meta .vcpkg-root")) return environment_reason;
  const bool built = is_one_of(name,
                               "CMakeCache.txt CACHEDIR.TAG .rustc_info.json meson-private maven-status "
                               "maven-archiver XCBuildData doxygen.css");
  return built ? built_reason : "";
}

std::string_view folder_set_aside(std::string_view name) {
  const std::string lower = ascii::lowered(name);
  if (is_one_of(lower, "build dist out target obj debug release x64 htmlcov coverage") ||
      lower.starts_with("cmake-build-")) {
    return built_reason;
  }
  if (is_one_of(lower, "doc docs report example examples")) return document_reason;
  if (is_one_of(lower, "vendor third_party third-party thirdparty extern external deps gradle")) {
    return "libraries that the program does not use";
  }
  return aside_for_its_words(name);
}

std::string_view source_set_aside(std::string_view name) {
  // The last is our own, which authors keep beside their programs.
  if (is_one_of(name, "setup.py noxfile.py build.rs runner.py") || path_parts::stem(name).ends_with(".config")) {
    return "tools";
  }
  return aside_for_its_words(path_parts::stem(name));
}

std::string_view by_product(std::string_view name) {
  if (has_extension(name,
                    ".pdf .doc .docx .odt .rtf .pages .ppt .pptx .xls .xlsx .ods .tex .aux .md .html .ipynb "
                    ".png .jpg .jpeg .gif .svg .mp4 .mov")) {
    return document_reason;
  }
  if (name == "a.out" ||
      has_extension(name, ".o .obj .exe .dll .pdb .ilk .idb .pch .gch .class .jar .pyc .log .prof")) {
    return built_reason;
  }
  if (is_one_of(name, "gradlew gradlew.bat mvnw mvnw.cmd package-lock.json pnpm-lock.yaml") ||
      has_extension(name, ".sln .slnx .vcxproj .pyproj .filters .user .iml .cbp .code-workspace .lock")) {
    return settings_reason;
  }
  if (has_extension(name, ".bak .orig")) return old_reason;
  return is_archive(name) || is_other_archive(name) ? "archives" : "";
}

bool is_manifest(std::string_view name) {
  return is_one_of(name,
                   "package.json Cargo.toml go.mod pom.xml build.gradle build.gradle.kts pyproject.toml "
                   "CMakeLists.txt Makefile");
}

bool is_archive(std::string_view name) {
  // A browser numbers a second download as "bot.tar (1).gz", and Canvas as "bot.tar-1.gz".
  return has_extension(name, ".zip .tar .tgz") ||
         (has_extension(name, ".gz") && ascii::lowered(name).find(".tar") != std::string::npos);
}

bool is_other_archive(std::string_view name) { return has_extension(name, ".7z .rar .xz .bz2 .zst"); }

bool is_other_source(std::string_view name) {
  return has_extension(name,
                       ".adb .clj .cs .dart .erl .ex .exs .f90 .fs .hs .jl .kt .lisp .lua .ml .nim .pas .php .pl .r "
                       ".rb .rkt .scala .scm .swift .tcl .ts .zig");
}

}  // namespace letterpile::server
