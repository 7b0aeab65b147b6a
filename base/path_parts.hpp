// The parts of a relative path with "/" between its names, such as one of a program's files. Nothing touches the disk.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/ascii.hpp"

namespace letterpile::path_parts {

/// With its last "/"; empty for a path at the top.
constexpr std::string_view folder(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }
constexpr std::string_view name(std::string_view path) { return path.substr(path.rfind('/') + 1); }
constexpr std::string_view stem(std::string_view path) { return name(path).substr(0, name(path).rfind('.')); }

/// In lower case, with its dot.
inline std::string extension(std::string_view path) { return ascii::lowered(name(path).substr(stem(path).size())); }

/// The folder around `inner`, which is a folder as `folder` gives one.
constexpr std::string_view parent(std::string_view inner) { return folder(inner.substr(0, inner.size() - 1)); }

/// The name of the folder that holds `path`.
constexpr std::string_view folder_name(std::string_view path) {
  return name(folder(path).substr(0, folder(path).size() - 1));
}

/// The deepest folder that holds both.
constexpr std::string_view shared_folder(std::string_view one, std::string_view another) {
  return folder({one.begin(), std::ranges::mismatch(one, another).in1});
}

/// What stands between any of `separators`, if it is not empty.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separators = "/\\") {
  std::vector<std::string_view> parts;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

}  // namespace letterpile::path_parts
