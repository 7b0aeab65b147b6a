// What a program writes to its standard error during one match.
#pragma once

#include <string>
#include <string_view>

#include "bot/program/child.hpp"

namespace letterpile::bot {

/// `$XDG_STATE_HOME/letterpile/programs`.
Result<std::string> default_log_directory();

/// Of the files in `directory` whose names are ours, deletes all but the `count` that were written last.
void keep_newest_files(const std::string& directory, size_t count, bool (*is_ours)(std::string_view name));

/// Keeps the start and the end of the stream in a file, which is made at the first byte. Only the newest files of the
/// directory stay.
class ProgramLog {
 public:
  static constexpr size_t head_bytes = 256 << 10;
  static constexpr size_t tail_bytes = 4 << 10;
  static constexpr size_t most_files = 200;

  /// The file is `directory/DATE-TIME-label.log`. With an empty `directory` there is none.
  ProgramLog(std::string directory, std::string label) : directory_(std::move(directory)), label_(std::move(label)) {}
  ProgramLog(const ProgramLog&) = delete;
  ~ProgramLog();

  /// Fails at most once, when the file cannot be written.
  Result<void> add(std::string_view bytes);

  size_t size() const { return size_; }
  /// Empty while there is no file.
  const std::string& path() const { return path_; }
  /// The last line that is not blank.
  std::string_view last_line() const;

 private:
  Result<void> create();

  std::string directory_;
  std::string label_;
  std::string path_;
  Descriptor file_;
  size_t size_ = 0;
  std::string tail_;
};

}  // namespace letterpile::bot
