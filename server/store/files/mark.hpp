// The mark: a small file beside the database that says how much has been saved, so that a loss does not go unnoticed.
//
// It is written after each commit and never synced. A power cut can leave it behind the store, or unreadable, but it
// is never ahead.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "base/descriptor.hpp"

namespace letterpile::server {

/// It grows with each commit. One that holds only moves is known by its row of the move log, and so writes no more
/// pages than it must; any other raises the counter `commits`.
struct Progress {
  std::int64_t commits = 0;
  std::int64_t log_row = 0;

  auto operator<=>(const Progress&) const = default;
};

class Mark {
 public:
  static std::string path_in(const std::string& directory) { return directory + "/letterpile.mark"; }
  /// Nothing if it is missing or damaged.
  static std::optional<Progress> read(const std::string& directory);

  /// Without a directory, it keeps nothing.
  explicit Mark(const std::string& directory);

  /// Call it only after a commit of this process has been synced. A failure leaves the mark behind, which is harmless.
  void write(const Progress& progress) const;

 private:
  Descriptor file_;
};

}  // namespace letterpile::server
