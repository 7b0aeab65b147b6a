#include "bot/program/sandbox/view.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/path_parts.hpp"

namespace letterpile::bot {
namespace {

namespace fs = std::filesystem;

constexpr const char* library_folders = "{/usr/{lib,lib64,libexec,local/lib,local/lib64},/lib,/lib64,/etc/ld.so.cache}";
constexpr const char* installed_letterpile =
    "{/proc/self/exe,/usr{,/local}/{{bin,games,include,share,share/doc}/letterpile,lib{,64,/*}/libletterpile_*}}";

std::vector<fs::path> matches(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

class ViewBuilder {
 public:
  /// Shows what `path` leads to, and `path` as a link to that.
  void show(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error) return;
    if (!shows(real)) add({"--ro-bind", real, real}, real);
    if (!shows(path)) add({"--symlink", real, path}, path);
  }

  void hide(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error || !shows(real)) return;
    if (fs::is_directory(real, error)) {
      add({"--tmpfs", real, "--remount-ro", real}, real);
    } else {
      add({"--ro-bind", "/dev/null", real}, real);
    }
  }

  std::vector<std::string> arguments;

 private:
  bool shows(const fs::path& path) const {
    return std::ranges::any_of(
        shown_, [&](const fs::path& root) { return std::ranges::mismatch(root, path).in1 == root.end(); });
  }

  void add(std::initializer_list<std::string> words, const fs::path& place) {
    arguments.insert(arguments.end(), words);
    shown_.insert(place);
  }

  std::set<fs::path> shown_;
};

}  // namespace

std::optional<std::string> find_program(const std::string& name) {
  for (const std::string_view folder : path_parts::split(system_path, ":")) {
    const fs::path path = fs::path(folder) / name;
    if (std::error_code error; fs::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0)
      return path.string();
  }
  return std::nullopt;
}

std::vector<std::string> make_view(const std::vector<std::string>& programs, const std::vector<std::string>& patterns) {
  ViewBuilder view;
  for (const fs::path& path : matches(library_folders)) view.show(path);
  for (const std::string& pattern : patterns) {
    for (const fs::path& path : matches(pattern)) view.show(path);
  }
  view.show("/bin/sh");
  for (const std::string& name : programs) {
    if (const auto path = find_program(name)) view.show(*path);
  }
  for (const fs::path& path : matches(installed_letterpile)) view.hide(path);
  return view.arguments;
}

}  // namespace letterpile::bot
