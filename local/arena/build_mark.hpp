// Tells one build of a bot's program from another, so that an arena does not count their games together.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "local/arena/arena.hpp"

namespace letterpile::local {

/// It covers what runs in a sandbox, or else the executables and scripts that the command names. Other files may be
/// logs, which change by themselves.
class BuildMark {
 public:
  explicit BuildMark(const ArenaBot& entrant);

  /// Of the files as they were at first.
  const std::string& digest() const { return digest_; }
  /// Whether they are still the same. It reads them only if they have been written since it last did.
  bool holds();

 private:
  std::vector<std::filesystem::path> paths_;
  std::vector<std::filesystem::file_time_type> written_;
  std::string digest_;
};

}  // namespace letterpile::local
