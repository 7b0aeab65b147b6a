// The flags that say how to read a word list, shared by every command that takes one.
#pragma once

#include <string>

#include "cli/command_line.hpp"
#include "cli/json.hpp"
#include "game/word_list.hpp"

namespace letterpile::cli {

/// Declares `--keep-letters` and the flags that settle what a file leaves open.
void add_list_flags(Command command, ListOptions& options);

/// Reads the list at `path`. If entries were skipped or in doubt, one line on standard error says so.
Result<WordList> load_word_list(const std::string& path, const ListOptions& options);

/// Words as `--json` reports show them.
Json words_json(std::span<const Word> words);

}  // namespace letterpile::cli
