// The whole minimax tree of a small deal, for showing how the game is solved.
#pragma once

#include <vector>

#include "game/deal.hpp"

namespace letterpile {

/// The tree doubles with each letter, and is past reading well before this.
inline constexpr int most_tree_letters = 12;

struct TreeNode {
  Position position;
  int taken = -1;                  ///< The letter of the move that led here; -1 at the root.
  Score value = 0;                 ///< The first seat's final margin under perfect play from here.
  bool best = false;               ///< Whether the node lies on the perfect line.
  bool cut = false;                ///< Whether plain alpha-beta, trying the top letter first, never comes here.
  std::vector<TreeNode> children;  ///< The top letter first.
};

/// Refuses a position with more than `most_tree_letters` letters left.
Result<TreeNode> minimax_tree(const Deal& deal, const Position& position);

}  // namespace letterpile
