// The puzzle format: `N Q`, then N letters, then Q pairs of `WORD score`, with any white space between them.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "game/deal.hpp"

namespace letterpile {

/// `text` is UTF-8, or has a byte-order mark. An error reads `label:line: what is wrong`.
Result<Deal> parse_puzzle(std::string_view text, std::string_view label);

/// Whether the UTF-8 `text` opens with two integers and two single letters, as no other kind of word list does.
bool starts_like_puzzle(std::string_view text);

/// The deal as a puzzle. Each word is written as the letters that it needs.
std::string format_puzzle(const Deal& deal);

/// `4-1`, or `-3--5`.
std::string format_scores(const BySeat<Score>& scores);

}  // namespace letterpile
