// The first words of a command line, which name the command.
#pragma once

#include "cli/command_tree.hpp"
#include "game/result.hpp"

namespace letterpile::cli {

/// Turns `help COMMAND` into `COMMAND --help`. Refuses a word that names no command, and suggests the nearest.
Result<void> resolve_command(const CommandInfo& root, std::vector<std::string>& words);

}  // namespace letterpile::cli
