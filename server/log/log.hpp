// The server's log: one line of `key=value` pairs for each event, on standard error.
//
// A thread of its own writes the lines, so a reader that pauses or leaves never holds up the caller. Lines beyond the
// bounds in limits.hpp are dropped, and an event `log_lines_dropped` says how many of each kind.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace letterpile::server {

enum class LogLevel { debug, info, warning, error, off };

/// Any text is safe as a value: it is quoted and escaped where it needs to be.
struct LogField {
  LogField(std::string_view name, std::string_view text) : key(name), value(text) {}
  template <std::integral Number>
  LogField(std::string_view name, Number number) : key(name), value(std::to_string(number)) {}

  std::string_view key;
  std::string value;
};

/// Events below `level` are dropped. It starts as `info`.
void set_log_level(LogLevel level);

/// `log(LogLevel::info, "match_began", {{"match", 7}, {"first", name}})`. Never pass it a token.
void log(LogLevel level, std::string_view event, std::initializer_list<LogField> fields = {});

/// Waits until all that was logged has been written, or for `log_flush_time`. The end of the process does the same.
void flush_log();

/// Lines that were left out, or could not be written.
std::uint64_t log_lines_dropped();

}  // namespace letterpile::server
