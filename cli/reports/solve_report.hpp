// What `solve` prints beyond its one line: the perfect game and the minimax tree.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>
#include <vector>

#include "engine/solve.hpp"
#include "engine/tree.hpp"

namespace letterpile::cli {

/// The position that is solved, and where it comes from.
struct SolvedPosition {
  const Deal& deal;
  std::optional<std::string> file;         ///< Nothing for a deal that was given by flags.
  std::string match;                       ///< The record's tag, or empty.
  std::optional<std::vector<int>> played;  ///< The moves before it, where a later position was asked for.

  Position position() const { return played ? position_after(deal.pile(), *played) : deal.start(); }
};

/// `S 4-1`, with a mark if it is not exact. Where no letter is left, `- 4-1`.
std::string format_answer(const SolvedPosition& solved, const Solution& solution);
/// The moves of the whole game, and each seat's hand and words.
std::string format_line(const SolvedPosition& solved, const Solution& solution);
/// The words, which may be thousands, are listed only `with_words`.
std::string solution_json(const SolvedPosition& solved, const Solution& solution, bool with_words,
                          const std::optional<TreeNode>& tree);

nlohmann::ordered_json tree_json(const Deal& deal, const TreeNode& node);
/// A line for each node.
std::string format_branches(const Deal& deal, const TreeNode& node, const std::string& indent = "");
/// The same with its key.
std::string format_tree(const Deal& deal, const TreeNode& root);
/// For Graphviz.
std::string format_dot(const Deal& deal, const TreeNode& root);

}  // namespace letterpile::cli
