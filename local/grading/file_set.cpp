#include "local/grading/file_set.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <memory>
#include <span>

#include "base/file.hpp"
#include "base/text.hpp"
#include "base/utf8_locale.hpp"

namespace letterpile::local {
namespace {

/// A project may bring a large environment along, of which nothing is kept.
constexpr size_t most_student_bytes = size_t{512} << 20;

/// Fills the buffer with a file's next bytes, and says how many: 0 at its end.
using ReadBytes = std::function<Result<size_t>(std::span<char>)>;
using VisitFile = std::function<Result<void>(const std::string& path, const ReadBytes&)>;

Result<void> visit_folder(const std::filesystem::path& folder, const VisitFile& visit) try {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_symlink() || !entry.is_regular_file()) continue;
    std::ifstream file;
    const auto read = [&](std::span<char> buffer) -> Result<size_t> {
      if (!file.is_open()) file.open(entry.path(), std::ios::binary);
      if (!file.is_open()) return fail(last_error());
      return static_cast<size_t>(file.read(buffer.data(), std::ssize(buffer)).gcount());
    };
    if (auto visited = visit(entry.path().lexically_relative(folder), read); !visited) return visited;
  }
  return {};
} catch (const std::filesystem::filesystem_error& error) {
  return fail("{}: {}", printable(error.path1().string()), error.code().message());
}

Result<void> visit_zip(const std::string& path, const VisitFile& visit) {
  const Utf8Locale locale;
  const std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(), archive_read_free);
  const auto damaged = [&] {
    const char* why = archive_error_string(zip.get());
    return fail("the zip archive cannot be read: {}", clip(why != nullptr ? why : "it is damaged", 100));
  };
  archive_read_support_format_zip_seekable(zip.get());
  archive_read_set_format_option(zip.get(), "zip", "mac-ext", nullptr);
  if (archive_read_open_filename(zip.get(), path.c_str(), 1 << 14) != ARCHIVE_OK) return damaged();
  const auto read = [&](std::span<char> buffer) -> Result<size_t> {
    const la_ssize_t count = archive_read_data(zip.get(), buffer.data(), buffer.size());
    return count < 0 ? Result<size_t>(damaged()) : static_cast<size_t>(count);
  };
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(zip.get(), &entry);
    if (status == ARCHIVE_EOF) return {};
    if (status < ARCHIVE_WARN || archive_entry_pathname(entry) == nullptr) return damaged();
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    if (auto visited = visit(archive_entry_pathname(entry), read); !visited) return visited;
  }
}

Result<void> visit_files(const std::string& source, const VisitFile& visit) {
  std::error_code ignored;
  if (std::filesystem::is_directory(source, ignored)) return visit_folder(source, visit);
  return std::filesystem::is_regular_file(source, ignored) ? visit_zip(source, visit) : Result<void>();
}

}  // namespace

std::vector<std::string> list_files(const std::string& source) {
  std::vector<std::string> paths;
  const auto listed = visit_files(source, [&](const std::string& path, const ReadBytes& /*read*/) {
    paths.push_back(path);
    return Result<void>();
  });
  std::ranges::sort(paths);
  return listed ? paths : std::vector<std::string>();
}

Result<bot::ProgramFiles> read_files(const std::string& source, const std::function<bool(const std::string&)>& wanted) {
  bot::ProgramFiles files;
  size_t bytes = 0;
  const auto keep = [&](const std::string& path, const ReadBytes& read) -> Result<void> {
    if (!wanted(path)) return {};
    std::string& content = files.emplace_back(bot::ProgramFile{path}).content;
    for (std::array<char, 1 << 14> buffer{}; bytes <= most_student_bytes;) {
      const auto count = read(buffer);
      if (!count) return fail("{}: {}", quote(path), count.error().message);
      if (*count == 0) return {};
      content.append(buffer.data(), *count);
      bytes += *count;
    }
    return fail("the files have more than {} MB", most_student_bytes >> 20);
  };
  return visit_files(source, keep).map([&] { return std::move(files); });
}

}  // namespace letterpile::local
