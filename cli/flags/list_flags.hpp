// The flags that say how to read a word list, shared by every command that takes one.
#pragma once

#include <string>
#include <vector>

#include "cli/args/command_line.hpp"
#include "engine/dealer/dealer.hpp"
#include "game/word_list.hpp"

namespace letterpile::cli {

/// Declares `--encoding`, for a word list, a puzzle, a record or a class list.
Flag add_encoding_flag(Command command, std::string& encoding);

/// Declares `--keep-letters` and the other flags that settle what a word list leaves open.
std::vector<Flag> add_shown_list_flags(Command command, ListOptions& options);

/// The same for a command that has declared `--dictionary`, whose help then only says where they are described.
void add_list_flags(Command command, ListOptions& options);

/// Whether `list` is a path: it holds a `/` or a `.`, is `-`, or is the name of a file here.
bool names_a_file(const std::string& list);

/// Refuses options that have no file to apply to, which is wrong usage. `list` is a path, a name or empty. The encoding
/// may also be that of a puzzle.
Result<void> check_list_flags(const std::string& list, ListOptions options, bool reads_puzzle = false);

/// Reads the list at `path`. One line on standard error says what was skipped, assumed or in doubt.
Result<WordList> load_word_list(const std::string& path, const ListOptions& options);

/// The same, or the built-in list by its name.
Result<WordList> load_file_or_builtin(const std::string& list, const ListOptions& options);

/// Prints `notice` about the file at `path` on standard error, unless it is empty.
void print_notice(const std::string& path, const std::string& notice);

/// The dealer of the list at `path`. Standard error says what it leaves out, and what game it chooses for `spec` and
/// `seed` if that is not the usual one.
Result<Dealer> load_dealer(const std::string& path, const ListOptions& options, const DealSpec& spec = {},
                           std::uint64_t seed = 0);

}  // namespace letterpile::cli
