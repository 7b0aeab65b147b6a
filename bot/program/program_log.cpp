#include "bot/program/program_log.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <vector>

#include "base/ascii.hpp"
#include "base/private_file.hpp"
#include "base/text.hpp"

namespace letterpile::bot {
namespace {

/// Whether `name` is `YYYYMMDD-HHMMSS-LABEL.log`. The directory may hold its owner's files too.
bool is_log_name(std::string_view name) {
  return name.ends_with(".log") && name.size() > 20 && name[8] == '-' && name[15] == '-' &&
         name.find_first_not_of("0123456789-") > 15;
}

}  // namespace

void keep_newest_files(const std::string& directory, size_t count, bool (*is_ours)(std::string_view name)) {
  namespace fs = std::filesystem;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error); entry != fs::directory_iterator(); entry.increment(error)) {
    if (is_ours(entry->path().filename().string())) files.emplace_back(entry->last_write_time(error), entry->path());
  }
  std::ranges::sort(files);
  for (size_t index = 0; index + count < files.size(); ++index) fs::remove(files[index].second, error);
}

Result<std::string> default_log_directory() {
  return xdg_directory("XDG_STATE_HOME", ".local/state").map([](const std::string& base) {
    return base + "/programs";
  });
}

ProgramLog::~ProgramLog() {
  if (!file_ || size_ <= head_bytes) return;
  const size_t kept = std::min(size_ - head_bytes, tail_.size());
  const size_t lost = size_ - head_bytes - kept;
  const std::string gap = lost == 0 ? "" : fmt::format("\n[{} bytes left out]\n", lost);
  write_whole(file_, gap + tail_.substr(tail_.size() - kept));
}

Result<void> ProgramLog::create() {
  if (auto made = make_private_directory(directory_); !made) return made;
  keep_newest_files(directory_, most_files - 1, is_log_name);
  const std::string stamp = fmt::format("{:%Y%m%d-%H%M%S}", fmt::gmtime(std::time(nullptr)));
  for (int copy = 1; !file_; ++copy) {
    const auto path =
        fmt::format("{}/{}-{}{}.log", directory_, stamp, label_, copy == 1 ? "" : fmt::format("-{}", copy));
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (file_) path_ = path;
    if (!file_ && errno != EEXIST) return fail("{}: {}", printable(path), std::strerror(errno));
  }
  return {};
}

Result<void> ProgramLog::add(std::string_view bytes) {
  const size_t before = std::exchange(size_, size_ + bytes.size());
  tail_ += bytes;
  tail_.erase(0, tail_.size() - std::min(tail_.size(), tail_bytes));
  if (before == 0 && size_ > 0 && !directory_.empty()) {
    if (auto made = create(); !made) return made;
  }
  if (!file_ || before >= head_bytes || write_whole(file_, bytes.substr(0, head_bytes - before))) return {};
  const int cause = errno;
  file_ = Descriptor();
  return fail("{}: {}", printable(path_), std::strerror(cause));
}

std::string_view ProgramLog::last_line() const { return ascii::trim(ascii::final_line(tail_)); }

}  // namespace letterpile::bot
