#include "cli/reports/mistake_report.hpp"

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "cli/reports/analysis_report.hpp"
#include "cli/reports/json_line.hpp"
#include "cli/reports/solve_report.hpp"
#include "client/terminal/phrases.hpp"
#include "proto/convert.hpp"

namespace letterpile::cli {
namespace {

/// A tree of more letters is printed to `printed_top_moves` only.
constexpr int most_printed_letters = 5;
constexpr int printed_top_moves = 3;
constexpr int json_tree_moves = 8;
constexpr size_t most_printed_words = 30;

void keep_top(TreeNode& node, int moves) {
  if (moves == 0) node.children.clear();
  for (TreeNode& child : node.children) keep_top(child, moves - 1);
}

Result<TreeNode> top_of_tree(const bot::Mistake& mistake, int moves) {
  auto tree = minimax_tree(*mistake.deal, mistake.position);
  if (tree) keep_top(*tree, moves);
  return tree;
}

void fill_node(const Pile& pile, const TreeNode& node, v1::TreeNode& message) {
  if (node.taken >= 0) message.set_letter(pile.letter(node.taken));
  message.set_value(node.value);
  message.set_best(node.best);
  message.set_cut(node.cut);
  message.set_first_hand(pile.spell(node.position.hand(Seat::first)));
  message.set_second_hand(pile.spell(node.position.hand(Seat::second)));
  for (const TreeNode& child : node.children) fill_node(pile, child, *message.add_children());
}

}  // namespace

std::string format_mistake(const bot::Mistake& mistake) {
  const auto& [deal, position, values, taken, input] = mistake;
  const Pile& pile = deal->pile();
  std::string text =
      fmt::format("The smallest position found on which it errs:\n  pile   {}\n", pile.spell(position.left(), " "));
  if (position.ply() > 0) {
    const auto hand = [&](Seat seat) { return position.hand(seat) == 0 ? "nothing" : pile.spell(position.hand(seat)); };
    text += fmt::format("  hands  it has {}, and its opponent {}\n", hand(position.to_move()),
                        hand(other(position.to_move())));
  }
  std::vector<std::string> words;
  for (const Word& word : deal->dictionary().words()) words.push_back(fmt::format("{} {}", word.letters, word.score));
  if (words.size() > most_printed_words) words = {counted(words.size(), "word")};
  return text + fmt::format("  words  {}\nIt took {}, which leads to a margin of {}; {} leads to {}.\n",
                            fmt::join(words, ", "), pile.letter(taken), client::format_margin(values.value_of(taken)),
                            pile.letter(values.best), client::format_margin(values.value_of(values.best)));
}

std::string format_mistake_tree(const bot::Mistake& mistake) {
  const bool whole = mistake.letters() <= most_printed_letters;
  const auto tree = top_of_tree(mistake, whole ? most_printed_letters : printed_top_moves);
  if (!tree) return "";
  const bool first = mistake.position.to_move() == Seat::first;
  return fmt::format(
      "\n{}\n{}Each line: the letter taken, [first hand | second hand], and the first seat's final margin.\n"
      "The program is {}, so it wants the {} value. * marks the perfect game, and alpha-beta never sees what is cut.\n",
      format_branches(*mistake.deal, *tree),
      whole ? "" : fmt::format("These are the first {} of {} moves.\n", printed_top_moves, mistake.letters()),
      seat_label(mistake.position.to_move()), first ? "highest" : "lowest");
}

Json mistake_json(const bot::Mistake& mistake) {
  const auto& [deal, position, values, taken, input] = mistake;
  const Pile& pile = deal->pile();
  Json words = Json::array();
  for (const Word& word : deal->dictionary().words()) words.push_back({{"word", word.letters}, {"score", word.score}});
  const auto tree = top_of_tree(mistake, json_tree_moves);
  return {{"input", input},
          {"pile", pile.spell(position.left())},
          {"seat", seat_label(position.to_move())},
          {"words", std::move(words)},
          {"taken", pile.letter(taken)},
          {"best", pile.letter(values.best)},
          {"given_away", mistake.given_away()},
          {"tree", tree ? tree_json(*deal, *tree) : Json()}};
}

v1::Mistake mistake_message(const bot::Mistake& mistake) {
  const auto& [deal, position, values, taken, input] = mistake;
  const Pile& pile = deal->pile();
  v1::Mistake message;
  message.set_pile(pile.spell(position.left()));
  *message.mutable_words() = to_proto(*deal).words();
  message.set_seat(to_proto(position.to_move()));
  message.set_taken(pile.letter(taken));
  message.set_best(pile.letter(values.best));
  message.set_given_away(mistake.given_away());
  if (const auto tree = top_of_tree(mistake, json_tree_moves)) fill_node(pile, *tree, *message.mutable_tree());
  return message;
}

}  // namespace letterpile::cli
