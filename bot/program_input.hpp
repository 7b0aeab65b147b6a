// Reads what a bot was sent, as `--check` saves it and `replay` prints it: a puzzle, and then a line for each turn.
#pragma once

#include <optional>

#include "game/record.hpp"

namespace letterpile::bot {

/// The deal, with moves that lead to the position of the last turn. Nothing if `text` is not such an input.
std::optional<Record> parse_program_input(std::string_view text);

}  // namespace letterpile::bot
