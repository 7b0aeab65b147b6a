#include "server/store/files/mark.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <sstream>

#include "base/file.hpp"

namespace letterpile::server {
namespace {

/// Always of one length, so that each write replaces the last. The checksum gives away a write that was torn.
std::string mark_text(const Progress& progress) {
  const std::string numbers = fmt::format("{:019} {:019}", progress.commits, progress.log_row);
  const auto sum = crc32(0, reinterpret_cast<const Bytef*>(numbers.data()), static_cast<uInt>(numbers.size()));
  return fmt::format("{} {:08x}\n", numbers, sum);
}

}  // namespace

std::optional<Progress> Mark::read(const std::string& directory) {
  const std::string text = read_file(path_in(directory)).value_or("");
  Progress progress;
  std::istringstream(text) >> progress.commits >> progress.log_row;
  return text.starts_with(mark_text(progress)) ? std::optional(progress) : std::nullopt;
}

Mark::Mark(const std::string& directory) {
  if (!directory.empty()) file_ = Descriptor(open(path_in(directory).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

void Mark::write(const Progress& progress) const {
  if (!file_) return;
  const std::string text = mark_text(progress);
  [[maybe_unused]] const ssize_t written = pwrite(file_.get(), text.data(), text.size(), 0);
}

}  // namespace letterpile::server
