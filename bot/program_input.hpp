// What a bot was sent, as `--check` saves it and `replay` prints it: a puzzle, and then a line for each turn.
#pragma once

#include <optional>
#include <string>

#include "game/record.hpp"

namespace letterpile::bot {

/// The deal, with moves that lead to the position of the last turn. Nothing if `text` is not such an input.
std::optional<Record> parse_program_input(std::string_view text);

/// The deal, and the line of each turn that `seat` had up to `last_ply`, counted from 1. A turn that it never answered
/// is among them. It fails on a tag that makes no sense.
Result<std::string> recorded_input(const Record& record, Seat seat, size_t last_ply);

}  // namespace letterpile::bot
