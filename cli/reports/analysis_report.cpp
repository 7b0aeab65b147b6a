#include "cli/reports/analysis_report.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cli/reports/json_line.hpp"
#include "client/terminal/columns.hpp"
#include "client/terminal/phrases.hpp"
#include "game/puzzle.hpp"

namespace letterpile::cli {
namespace {

/// The text names about this many words for each of the four ways in which they can change hands; JSON has them all.
constexpr size_t most_words_shown = 4;

/// `north loses SE 4, RE 1`, or nothing.
std::string list_words(const Deal& deal, const PlyAnalysis& ply, Seat seat, bool gained, const std::string& name) {
  std::vector<WordSwing> swings = ply.words;
  std::erase_if(swings, [&](const WordSwing& swing) { return swing.seat != seat || swing.gained != gained; });
  if (swings.empty()) return "";
  std::ranges::sort(swings, {}, [](const WordSwing& swing) { return std::pair(-std::abs(swing.cost), swing.word); });
  const size_t shown = swings.size() <= most_words_shown + 1 ? swings.size() : most_words_shown;
  std::vector<Word> words;
  Score rest = 0;
  for (const WordSwing& swing : swings) {
    words.push_back(deal.dictionary().words()[swing.word]);
    if (words.size() > shown) rest += words.back().score;
  }
  return fmt::format("  {} {} {}{}\n", name, gained ? "gains" : "loses", client::list_words(words, shown, words.size()),
                     words.size() > shown ? fmt::format(" for {}", rest) : "");
}

std::string describe_mistake(const Deal& deal, const PlyAnalysis& ply, size_t number,
                             const BySeat<std::string>& names) {
  std::string text =
      fmt::format("Ply {}: {} took {}, not {}, and gave away {}.\n", number, names[ply.seat],
                  deal.pile().letter(ply.played), deal.pile().letter(ply.hint.best), counted(ply.given_away, "point"));
  for (const bool harmful : {true, false}) {
    text += list_words(deal, ply, ply.seat, !harmful, names[ply.seat]);
    text += list_words(deal, ply, other(ply.seat), harmful, names[other(ply.seat)]);
  }
  return text;
}

std::string verdict(const Deal& deal, const Analysis& analysis, const BySeat<std::string>& names) {
  const auto winner = leader(analysis.scores);
  const std::string scores = format_scores(analysis.scores);
  std::string text = !analysis.finished ? fmt::format("Unfinished at {}.", scores)
                     : winner           ? fmt::format("{} won, {}.", names[*winner], scores)
                                        : fmt::format("A draw, {}.", scores);
  BySeat<Score> given;
  for (const PlyAnalysis& ply : analysis.plies) given[ply.seat] += ply.given_away;
  text += fmt::format(" Points {}given away: {} {}, {} {}.\n", analysis.exact() ? "" : "provably ", names.first,
                      given.first, names.second, given.second);
  if (analysis.losing_ply) {
    const PlyAnalysis& ply = analysis.plies[static_cast<size_t>(*analysis.losing_ply)];
    text += fmt::format("The losing move was ply {}: {} took {}, where {} would have {}.\n", *analysis.losing_ply + 1,
                        names[ply.seat], deal.pile().letter(ply.played), deal.pile().letter(ply.hint.best),
                        ply.hint.value_of(ply.hint.best) > 0 ? "won" : "drawn");
  } else if (analysis.finished && winner) {
    text += analysis.exact() ? fmt::format("No move lost the match: {} never had a chance.\n", names[other(*winner)])
                             : "No losing move was proven.\n";
  }
  if (!analysis.exact())
    text += "Values marked ~ are estimates: there was no time to prove them, so they blame no move.\n";
  return text;
}

}  // namespace

std::string seat_label(Seat seat) { return seat == Seat::first ? "first" : "second"; }

std::string format_analysis(const Deal& deal, const Analysis& analysis, const BySeat<std::string>& names) {
  BySeat<std::string> shown;
  for (const Seat seat : both_seats) shown[seat] = names[seat].empty() ? seat_label(seat) : printable(names[seat]);
  client::Rows rows{{"ply", "player", "took", "passed", "gave away"}};
  std::string mistakes;
  for (const PlyAnalysis& ply : analysis.plies) {
    const size_t number = rows.size();
    const Hint& values = ply.hint;
    const auto option = [&](int letter) {
      return deal.pile().letter(letter) + " " + client::format_margin(values.value_of(letter), values.exact);
    };
    const int passed = ply.played == values.first.letter ? values.second.letter : values.first.letter;
    rows.push_back({std::to_string(number), shown[ply.seat], option(ply.played),
                    passed == ply.played ? "" : option(passed),
                    ply.given_away == 0 ? "" : std::to_string(ply.given_away),
                    analysis.losing_ply == static_cast<int>(number) - 1 ? "the losing move" : ""});
    if (ply.given_away > 0) mistakes += describe_mistake(deal, ply, number, shown);
  }
  return fmt::format(
      "{}Values are the player's final margin. They and the words below assume perfect play from that ply "
      "on.\n\n{}{}{}",
      client::format_columns(rows, "llllll"), mistakes, mistakes.empty() ? "" : "\n", verdict(deal, analysis, shown));
}

std::string analysis_json(const Deal& deal, const Analysis& analysis, const BySeat<std::string>& names) {
  const Pile& pile = deal.pile();
  Json plies = Json::array();
  for (const PlyAnalysis& ply : analysis.plies) {
    Json options = Json::array();
    for (const Option& option : {ply.hint.first, ply.hint.second}) {
      options.push_back({{"letter", pile.letter(option.letter)}, {"value", option.value}});
      if (ply.hint.first.letter == ply.hint.second.letter) break;
    }
    Json words = Json::array();
    for (const WordSwing& swing : ply.words) {
      const Word& word = deal.dictionary().words()[swing.word];
      words.push_back({{"word", word.spelling},
                       {"score", word.score},
                       {"seat", seat_label(swing.seat)},
                       {"gained", swing.gained},
                       {"cost", swing.cost}});
    }
    plies.push_back({{"ply", plies.size() + 1},
                     {"seat", seat_label(ply.seat)},
                     {"played", pile.letter(ply.played)},
                     {"best", pile.letter(ply.hint.best)},
                     {"options", std::move(options)},
                     {"exact", ply.hint.exact},
                     {"given_away", ply.given_away},
                     {"words", std::move(words)}});
  }
  Json players = Json::array();
  for (const Seat seat : both_seats) players.push_back(or_null(names[seat]));
  return json_line({{"pile", pile.text()},
                    {"players", std::move(players)},
                    {"scores", Json::array({analysis.scores.first, analysis.scores.second})},
                    {"finished", analysis.finished},
                    {"exact", analysis.exact()},
                    {"losing_ply", analysis.losing_ply ? Json(*analysis.losing_ply + 1) : Json()},
                    {"plies", std::move(plies)}});
}

}  // namespace letterpile::cli
