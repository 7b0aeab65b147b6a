#include "client/terminal/match_text.hpp"

#include "base/text.hpp"
#include "client/terminal/columns.hpp"
#include "client/terminal/phrases.hpp"
#include "client/terminal/word_table.hpp"
#include "game/puzzle.hpp"
#include "proto/convert.hpp"

namespace letterpile::client {
namespace {

constexpr size_t words_in_a_line = 12;

std::string label(const MatchView& match, Seat seat) { return match.name(seat) + (seat == match.seat ? " (you)" : ""); }

std::string describe_prospect(const Pile& pile, const Prospect& prospect) {
  if (prospect.made()) return "MADE";
  return prospect.open ? "needs " + pile.spell(prospect.missing, " ") : "-";
}

const v1::Tally& tally_of(const v1::Outcome& outcome, Seat seat) {
  return seat == Seat::first ? outcome.first() : outcome.second();
}

std::string describe_words(const MatchView& match, size_t most_words) {
  const Deal& deal = *match.deal;
  std::vector<WordRow> table = word_table(deal, match.position);
  const size_t count = table.size();
  keep_nearest(table, most_words);
  Rows rows{{"word", "points", label(match, Seat::first), label(match, Seat::second)}};
  for (const WordRow& row : table) {
    rows.push_back({deal.word(row.entry).spelling, std::to_string(row.entry.score),
                    describe_prospect(deal.pile(), row.prospects.first),
                    describe_prospect(deal.pile(), row.prospects.second)});
  }
  const size_t hidden = count - table.size();
  const std::string rest = hidden > 0 ? fmt::format("  and {}\n", counted(hidden, "more word")) : "";
  return format_columns(rows, "lrll", "  ") + rest;
}

}  // namespace

std::string format_clock(Millis time) {
  const auto seconds = time.count() / 1000;
  if (seconds >= 3600) return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (seconds >= 10) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("0:{:02}.{}", seconds, time.count() % 1000 / 100);
}

std::string format_rating(const v1::Player& player) {
  const auto text = [](const auto& shown) {
    return fmt::format("{}{}", shown.rating(), shown.provisional() ? "?" : "");
  };
  return player.has_contest() ? text(player.contest()) : text(player);
}

const char* describe_stakes(const MatchView& match) {
  return !match.rated ? "unrated" : match.players.first.has_contest() ? "contest-rated" : "rated";
}

int rating_change(const MatchView& match, Seat seat) {
  const v1::Tally& tally = tally_of(*match.outcome, seat);
  return tally.has_contest_rating_change() ? tally.contest_rating_change() : tally.rating_change();
}

std::string describe_match(const MatchView& match) {
  return fmt::format("Match {}: {} moves first, against {}. {}, {}.{}", match.id, label(match, Seat::first),
                     label(match, Seat::second),
                     match.time_control.timed() ? "Clock " + match.time_control.text() : "No clock",
                     describe_stakes(match), match.rating_note.empty() ? "" : "\n" + match.rating_note);
}

std::string describe_board(const MatchView& match, size_t most_words, MatchView::Instant now) {
  const Pile& pile = match.deal->pile();
  const Position& position = match.position;
  Rows sides;
  for (const Seat seat : both_seats) {
    const LetterSet hand = position.hand(seat);
    sides.push_back({label(match, seat), "hand " + (hand == 0 ? "-" : pile.spell(hand, " ")),
                     fmt::format("score {}", match.deal->score(hand)),
                     match.time_control.timed() ? "clock " + format_clock(match.clock(seat, now)) : ""});
  }
  const std::string rest = pile.spell(position.left() & ~position.offer(), " ");
  return fmt::format("\n{}\n{}  pile  [{}]{}{}\n", describe_words(match, most_words),
                     format_columns(sides, "llll", "  "), pile.spell(position.offer(), "] ["), rest.empty() ? "" : " ",
                     rest);
}

std::string describe_move(const MatchView& match, size_t ply) {
  const Deal& deal = *match.deal;
  const Seat seat = both_seats.at(ply % 2);
  const int letter = match.moves.at(ply);
  const auto words =
      words_completed(deal, position_after(deal.pile(), std::span(match.moves).first(ply)).hand(seat), letter);
  return fmt::format("{} took {}{}.", seat == match.seat ? "You" : match.name(seat), deal.pile().letter(letter),
                     words.empty() ? "" : " and made " + list_words(words, words_in_a_line, words.size()));
}

namespace {

std::string describe_result(const MatchView& match) {
  const v1::Outcome& outcome = *match.outcome;
  const std::string scores = format_scores({outcome.first().score(), outcome.second().score()});
  const std::string detail = outcome.detail().empty() ? "" : ": " + printable(outcome.detail());
  const auto winner = from_proto(outcome.winner());
  if (!winner) {
    return outcome.reason() == v1::END_REASON_FINISHED ? fmt::format("A draw, {}.", scores)
                                                       : fmt::format("The match was called off{}.", detail);
  }
  const std::string wins = winner == match.seat ? "You win" : match.name(*winner) + " wins";
  const std::string loser = other(*winner) == match.seat ? "you" : match.name(other(*winner));
  switch (outcome.reason()) {
    case v1::END_REASON_FINISHED:
      return fmt::format("{} by {} to {}.", wins, counted(tally_of(outcome, *winner).score(), "point"),
                         tally_of(outcome, other(*winner)).score());
    case v1::END_REASON_TIMEOUT:
      return fmt::format("{}: {} ran out of time.", wins, loser);
    case v1::END_REASON_ABANDONED:
      return fmt::format("{}: {} stayed away too long.", wins, loser);
    default:
      return fmt::format("{}: {} {}{}.", wins, loser, reason_name(outcome.reason()), detail);
  }
}

}  // namespace

std::string describe_verdict(const MatchView& match) {
  const std::string ending = describe_result(match);
  // Some endings quote the detail, which says so.
  const bool unsaid = match.outcome->has_annulment() && ending.find(match.outcome->detail()) == std::string::npos;
  return unsaid ? ending + " The host annulled it." : ending;
}

std::string describe_ending(const MatchView& match) {
  Rows rows;
  for (const Seat seat : both_seats) {
    const v1::Tally& tally = tally_of(*match.outcome, seat);
    std::vector<Word> words;
    for (const v1::Word& word : tally.words()) words.push_back(from_proto(word));
    rows.push_back({label(match, seat), std::to_string(tally.score()),
                    words.empty() ? "no words" : list_words(words, words_in_a_line, tally.word_count())});
    if (!match.rated) continue;
    const v1::Player& player = match.players[seat];
    rows.back().push_back(fmt::format("{}rating {} {:+}", player.has_contest() ? "contest " : "",
                                      player.has_contest() ? player.contest().rating() : player.rating(),
                                      rating_change(match, seat)));
  }
  return fmt::format("\n{}{}", format_columns(rows, "lrll", "  "), describe_verdict(match));
}

std::string describe_hint(const v1::Hint& hint) {
  std::string values;
  for (const v1::Option& option : hint.options()) {
    values += fmt::format("{}{} ends {:+}", values.empty() ? "" : ", ", printable(option.letter()), option.value());
  }
  return fmt::format("Take {}. {}, {} for you.", printable(hint.letter()),
                     hint.exact() ? "With perfect play" : "By estimate", values);
}

std::string games_so_far(const v1::Tournament& tournament) {
  return fmt::format("{}{} of {} games{}", tournament.stopped() ? "stopped after " : "", tournament.games_played(),
                     tournament.games_total(), tournament.stopped() ? "" : " played");
}

std::string describe_progress(const v1::Tournament& tournament) {
  const std::string& title = tournament.rules().title();
  const std::string name = fmt::format("Tournament {}", tournament.tournament_id());
  return fmt::format(
      "{}{}{}: {}", name, title.empty() || title == name ? "" : " (" + printable(title) + ")",
      tournament.state() == v1::TOURNAMENT_STATE_FINISHED && !tournament.stopped() ? " has finished" : "",
      games_so_far(tournament));
}

std::string describe_standing(const v1::TournamentStanding& standing) {
  return fmt::format("{:4.1f} points: {} won, {} drawn, {} lost{}", standing.points(), standing.wins(),
                     standing.draws(), standing.losses(),
                     standing.disqualified() ? ", disqualified"
                     : standing.withdrawn()  ? ", withdrawn"
                                             : "");
}

std::string describe_standings(const v1::Tournament& tournament) {
  Rows rows;
  for (const v1::TournamentStanding& standing : tournament.standings()) {
    rows.push_back({std::to_string(standing.rank()), printable(standing.player().name()), describe_standing(standing)});
  }
  return fmt::format("{}.\n{}", describe_progress(tournament), format_columns(rows, "rll", "  "));
}

}  // namespace letterpile::client
