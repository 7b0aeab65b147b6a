#include "cli/reports/solve_report.hpp"

#include <algorithm>
#include <bit>

#include "cli/reports/analysis_report.hpp"
#include "cli/reports/json_line.hpp"
#include "client/terminal/phrases.hpp"
#include "game/puzzle.hpp"

namespace letterpile::cli {
namespace {

/// The dearest first.
std::vector<Word> words_of(const Deal& deal, LetterSet hand) {
  std::vector<Word> words;
  for (const Entry& entry : deal.made(hand)) words.push_back(deal.word(entry));
  std::ranges::stable_sort(words, std::greater(), &Word::score);
  return words;
}

Json hands_json(const Pile& pile, const Position& position) {
  return Json::array({pile.spell(position.hand(Seat::first)), pile.spell(position.hand(Seat::second))});
}

Json made_words_json(const Deal& deal, LetterSet hand) {
  Json made = Json::array();
  for (const Word& word : words_of(deal, hand)) made.push_back({{"word", word.spelling}, {"score", word.score}});
  return made;
}

/// `SE | AR`.
std::string format_hands(const Pile& pile, const Position& position) {
  const auto hand = [&](Seat seat) { return position.hand(seat) == 0 ? "-" : pile.spell(position.hand(seat)); };
  return hand(Seat::first) + " | " + hand(Seat::second);
}

/// `max +3` where the first seat moves, `min +3` where the second does, and `4-1 = +3` at the end.
std::string format_value(const Deal& deal, const TreeNode& node) {
  const std::string value = client::format_margin(node.value);
  if (node.position.over()) return format_scores(deal.scores(node.position)) + " = " + value;
  return (node.position.to_move() == Seat::first ? "max " : "min ") + value;
}

int count_cut(const TreeNode& node) {
  int count = node.cut ? 1 : 0;
  for (const TreeNode& child : node.children) count += count_cut(child);
  return count;
}

/// Labels hold only letters, digits and signs, so none needs escaping. Gives the node's number.
int write_dot_node(const Deal& deal, const TreeNode& node, std::string& text, int& count) {
  const auto style = [](const TreeNode& drawn) {
    return drawn.cut ? ", style=dashed, color=gray50, fontcolor=gray50" : drawn.best ? ", penwidth=3" : "";
  };
  const int number = count++;
  text += fmt::format("  n{} [label=\"{}\\n{}\"{}];\n", number, format_hands(deal.pile(), node.position),
                      format_value(deal, node), style(node));
  for (const TreeNode& child : node.children) {
    const int below = write_dot_node(deal, child, text, count);
    text +=
        fmt::format("  n{} -> n{} [label=\"{}\"{}];\n", number, below, deal.pile().letter(child.taken), style(child));
  }
  return number;
}

std::vector<int> whole_line(const SolvedPosition& solved, const Solution& solution) {
  std::vector<int> moves = solved.played.value_or(std::vector<int>());
  moves.insert(moves.end(), solution.line.begin(), solution.line.end());
  return moves;
}

}  // namespace

std::string format_answer(const SolvedPosition& solved, const Solution& solution) {
  const std::string letter = solution.line.empty() ? "-" : solved.deal.pile().letter(solution.line.front());
  const std::string answer = letter + " " + format_scores(solution.scores);
  if (solution.exact) return answer + "\n";
  return fmt::format("{} (not exact: looked {} of {} letters ahead)\n", answer, solution.depth,
                     std::popcount(solved.position().left()));
}

std::string format_line(const SolvedPosition& solved, const Solution& solution) {
  const Deal& deal = solved.deal;
  const std::vector<int> line = whole_line(solved, solution);
  std::string text = "moves";
  for (const int letter : line) text += " " + deal.pile().letter(letter);
  text += '\n';
  const Position end = position_after(deal.pile(), line);
  for (const Seat seat : both_seats) {
    const std::vector<Word> words = words_of(deal, end.hand(seat));
    text += fmt::format("{} holds {} and scores {}{}{}\n", seat_label(seat), deal.pile().spell(end.hand(seat)),
                        solution.scores[seat], words.empty() ? "" : ": ",
                        client::list_words(words, SIZE_MAX, words.size()));
  }
  return text;
}

std::string solution_json(const SolvedPosition& solved, const Solution& solution, bool with_words,
                          const std::optional<TreeNode>& tree) {
  const Deal& deal = solved.deal;
  const std::vector<int> line = whole_line(solved, solution);
  const Pile& pile = deal.pile();
  const Position end = position_after(deal.pile(), line);
  Json moves = Json::array();
  for (const int letter : line) moves.push_back(pile.letter(letter));
  Json json{{"pile", pile.text()},
            {"letter", solution.line.empty() ? Json() : Json(pile.letter(solution.line.front()))},
            {"scores", Json::array({solution.scores.first, solution.scores.second})},
            {"exact", solution.exact},
            {"depth", solution.depth},
            {"nodes", solution.nodes},
            {"moves", std::move(moves)},
            {"hands", hands_json(pile, end)}};
  if (with_words) {
    for (const Seat seat : both_seats) json["words"].push_back(made_words_json(deal, end.hand(seat)));
  }
  json["file"] = solved.file ? Json(*solved.file) : Json();
  if (!solved.match.empty()) json["match"] = solved.match;
  if (solved.played) json["after"] = solved.played->size();
  if (tree) json["tree"] = tree_json(deal, *tree);
  return json_line(std::move(json));
}

Json tree_json(const Deal& deal, const TreeNode& node) {
  Json children = Json::array();
  for (const TreeNode& child : node.children) children.push_back(tree_json(deal, child));
  return {{"letter", node.taken < 0 ? Json() : Json(deal.pile().letter(node.taken))},
          {"hands", hands_json(deal.pile(), node.position)},
          {"value", node.value},
          {"best", node.best},
          {"cut", node.cut},
          {"children", std::move(children)}};
}

std::string format_branches(const Deal& deal, const TreeNode& node, const std::string& indent) {
  std::string text = fmt::format("[{}]  {}{}{}\n", format_hands(deal.pile(), node.position), format_value(deal, node),
                                 node.best ? "  *" : "", node.cut ? "  cut" : "");
  for (const TreeNode& child : node.children) {
    const bool last = &child == &node.children.back();
    text += fmt::format("{}{} {} {}", indent, last ? "└─" : "├─", deal.pile().letter(child.taken),
                        format_branches(deal, child, indent + (last ? "   " : "│  ")));
  }
  return text;
}

std::string format_tree(const Deal& deal, const TreeNode& root) {
  const std::string text = format_branches(deal, root);
  return fmt::format(
      "{}Each line: the letter taken, [first hand | second hand], and the first seat's final margin.\n"
      "* marks the perfect game. Alpha-beta cuts {} of the {} positions.\n",
      text, count_cut(root), std::ranges::count(text, '\n'));
}

std::string format_dot(const Deal& deal, const TreeNode& root) {
  std::string text =
      "digraph minimax {\n"
      "  graph [ordering=out, label=\"Values are the first seat's final margin. "
      "Bold: the perfect game. Dashed: cut by alpha-beta.\"];\n"
      "  node [shape=box];\n";
  int count = 0;
  write_dot_node(deal, root, text, count);
  return text + "}\n";
}

}  // namespace letterpile::cli
