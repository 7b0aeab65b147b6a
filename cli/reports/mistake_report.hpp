// The smallest position in which a program erred, as `bot --check` and `grade` show it.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "bot/smallest_mistake.hpp"
#include "letterpile/v1/test_run.pb.h"

namespace letterpile::cli {

/// The position, and what each letter on offer leads to.
std::string format_mistake(const bot::Mistake& mistake);
/// Its minimax tree, or the top of a large one. Empty if the position is too large to have one.
std::string format_mistake_tree(const bot::Mistake& mistake);
/// All that a drawing needs. `tree` has the form of `solve --tree --json`.
nlohmann::ordered_json mistake_json(const bot::Mistake& mistake);
/// The same for the page.
v1::Mistake mistake_message(const bot::Mistake& mistake);

}  // namespace letterpile::cli
