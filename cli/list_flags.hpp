// The flags that say how to read a word list, shared by every command that takes one.
#pragma once

#include <string>

#include "cli/command_line.hpp"
#include "game/word_list.hpp"

namespace letterpile::cli {

/// Declares `--keep-letters` and the flags that settle what a file leaves open.
void add_list_flags(Command command, ListOptions& options);

/// Reads the list at `path`. If entries were skipped, one line on standard error counts them.
Result<WordList> load_word_list(const std::string& path, const ListOptions& options);

}  // namespace letterpile::cli
