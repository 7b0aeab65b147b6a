// A match as a text file: its puzzle, then its moves.
//
//     # first: north
//     # second: south
//     # result: 4-1 north finished
//     4 4
//     A S R E
//     SA 2
//     SE 4
//     RE 1
//     A 1
//     moves S A E R
//
// A line that starts with `#` is a comment; those of the three forms above are kept, and so are those of `record_tags`.
// The moves may be left out, may stop before the end, may be written together (`SAER`) and may run over several lines.
// A file may hold several records, each starting on a line of its own.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "game/deal.hpp"

namespace letterpile {

/// The further comments that are kept, in the order in which they are written. docs/words.md says what each holds.
inline constexpr std::array<std::string_view, 13> record_tags{
    "match", "date",      "tournament", "pair",    "rated",  "ending",  "winner",
    "clock", "allowance", "first-move", "opening", "clocks", "annulled"};

struct Record {
  Deal deal;
  /// The letters taken, by their places in the pile. Legal from the start of the deal.
  std::vector<int> moves;
  /// Who played; empty where that is not known.
  BySeat<std::string> names;
  /// One line on how the match ended, for people; may be empty.
  std::string result;
  /// By their names in `record_tags`. Their values are not checked.
  std::map<std::string, std::string, std::less<>> tags{};

  /// Empty for one that it lacks.
  std::string tag(std::string_view name) const;
  bool operator==(const Record&) const = default;
};

std::string format_record(const Record& record);

/// An error reads `label:line: what is wrong`.
Result<Record> parse_record(std::string_view text, std::string_view label);

/// One record or more. An error in any of them refuses all. `encoding` is as in `ListOptions`.
Result<std::vector<Record>> parse_records(std::string_view text, std::string_view label,
                                          const std::string& encoding = "");

/// The records in the file at `path`, or on standard input for `-`.
Result<std::vector<Record>> read_records(const std::string& path, const std::string& encoding = "");
/// The same for a file that must hold only one.
Result<Record> read_record(const std::string& path, const std::string& encoding = "");

/// Reads moves from the start of a match, written together (`SAER`) or apart (`S A E R`, `S,A,E,R`).
Result<std::vector<int>> parse_moves(const Pile& pile, std::string_view text);

}  // namespace letterpile
