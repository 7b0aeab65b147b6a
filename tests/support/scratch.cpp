#include "tests/support/scratch.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace letterpile::test {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "letterpile-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  root_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view bytes) const {
  std::ofstream file(path(name), std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + path(name));
  return path(name);
}

std::string source_path(std::string_view name) { return std::filesystem::path(LETTERPILE_SOURCE_DIR) / name; }

}  // namespace letterpile::test
