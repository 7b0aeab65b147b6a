// Files for a test.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace letterpile::test {

/// The four-letter example, whose answer is `S 4-1`.
inline constexpr std::string_view example_puzzle = "4 4\nA S R E\nSA 2\nSE 4\nRE 1\nA 1\n";

/// A new temporary directory, removed with all in it at the end.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(std::string_view name = "") const { return name.empty() ? root_ : root_ / name; }
  /// Writes a file and gives its path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path root_;
};

/// The path of a file of the project, such as `docs/protocol.md`.
std::string source_path(std::string_view name);

}  // namespace letterpile::test
