#include "base/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/text.hpp"

namespace letterpile {
namespace {

Result<std::string> read_all(int descriptor, size_t most_bytes) {
  const auto too_large = [&] { return fail("the file is larger than the limit of {} MB", most_bytes >> 20); };
  struct stat status = {};
  if (fstat(descriptor, &status) != 0) return fail(last_error());
  const size_t known = S_ISREG(status.st_mode) ? static_cast<size_t>(status.st_size) : 0;
  if (known > most_bytes) return too_large();

  std::string bytes(known + 1, '\0');  // The spare byte shows the end without growing the string.
  size_t filled = 0;
  while (filled <= most_bytes) {
    if (filled == bytes.size()) bytes.resize(std::clamp<size_t>(2 * filled, 4096, most_bytes + 1));
    const ssize_t count = read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return fail(last_error());
    if (count == 0) {
      bytes.resize(filled);
      return bytes;
    }
    filled += static_cast<size_t>(count);
  }
  return too_large();
}

}  // namespace

Error last_error() { return {std::generic_category().message(errno)}; }

std::string environment_value(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  return value == nullptr ? "" : value;
}

Result<std::string> read_bytes(const std::string& path, size_t most_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file ? read_all(file.get(), most_bytes) : fail(last_error());
}

Result<void> write_bytes(const std::string& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr) return fail(last_error());
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) != 0 || !written) return fail(last_error());
  return {};
}

Result<std::string> read_file(const std::string& path) {
  auto bytes = path == "-" ? read_all(STDIN_FILENO, max_file_bytes) : read_bytes(path, max_file_bytes);
  if (!bytes) return fail("{}: {}", file_label(path), bytes.error().message);
  return bytes;
}

std::string file_label(const std::string& path) { return path == "-" ? "standard input" : printable(path); }

}  // namespace letterpile
