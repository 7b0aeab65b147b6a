#include "engine/tree.hpp"

#include <algorithm>

namespace letterpile {
namespace {

/// Once the window is empty, all that is left below is cut. Cut nodes still get their values.
TreeNode grow(const Deal& deal, const Position& position, int taken, Score alpha, Score beta) {
  TreeNode node{.position = position, .taken = taken, .cut = alpha >= beta};
  if (position.over()) {
    const auto scores = deal.scores(position);
    node.value = scores.first - scores.second;
    return node;
  }
  const bool maximising = position.to_move() == Seat::first;
  node.value = maximising ? -score_limit : score_limit;
  for (LetterSet offer = position.offer(); offer != 0; offer &= offer - 1) {
    const int letter = std::countr_zero(offer);
    const Score value = node.children.emplace_back(grow(deal, position.after(letter), letter, alpha, beta)).value;
    node.value = maximising ? std::max(node.value, value) : std::min(node.value, value);
    if (maximising) {
      alpha = std::max(alpha, value);
    } else {
      beta = std::min(beta, value);
    }
  }
  return node;
}

}  // namespace

Result<TreeNode> minimax_tree(const Deal& deal, const Position& position) {
  if (const int letters = std::popcount(position.left()); letters > most_tree_letters) {
    return fail("a tree is drawn for at most {} letters, and this pile has {}", most_tree_letters, letters);
  }
  TreeNode root = grow(deal, position, -1, -score_limit, score_limit);
  for (TreeNode* node = &root;; node = &*std::ranges::find(node->children, root.value, &TreeNode::value)) {
    node->best = true;
    if (node->children.empty()) return root;
  }
}

}  // namespace letterpile
