#include "client/terminal/screen/from_server.hpp"

#include "base/ascii.hpp"
#include "client/matchmaker.hpp"
#include "client/terminal/match_text.hpp"

namespace letterpile::client {
namespace {

using Action = MenuItem::Action;

constexpr Millis little_time = std::chrono::seconds(10);

/// Weakest first.
constexpr std::array<std::array<std::string_view, 2>, 5> house_levels{{
    {"house-random", "takes any letter"},
    {"house-easy", "plans 2 letters ahead, and overlooks most words"},
    {"house-medium", "plans 4 ahead, and overlooks many"},
    {"house-hard", "plans 6 ahead, and overlooks some"},
    {"house-perfect", "sees every word, and plans to the end"},
}};

void add_opponents(std::vector<MenuItem>& items, const LobbyFacts& facts) {
  for (const auto& [name, manner] : house_levels) {
    for (const v1::Player& bot : facts.lobby.house_bots()) {
      if (bot.name() == name)
        items.push_back({"Play a house bot", bot.name(), std::string(manner), Action::challenge, bot.name()});
    }
  }
  if (!facts.shared) return;
  items.push_back({"Play someone", "Any opponent", "a rated match", Action::seek});
  items.push_back({"Play someone", "Invite a friend", "with a code to pass on", Action::challenge});
  for (const v1::Offer& seek : facts.lobby.seeks()) {
    if (seek.from().name() == facts.you) continue;
    items.push_back({"Seeking a match", seek.from().name(), format_rating(seek.from()) + " · " + describe_terms(seek),
                     Action::accept, "", seek.offer_id()});
  }
  const bool all = std::cmp_equal(facts.lobby.player_count(), facts.lobby.players_size());
  const std::string heading = all ? "Online"
                                  : fmt::format("Online: the first {} of {}; --vs NAME reaches anyone",
                                                facts.lobby.players_size(), facts.lobby.player_count());
  for (const v1::Player& player : facts.lobby.players()) {
    if (player.name() == facts.you) continue;
    items.push_back({heading, player.name(), format_rating(player) + (player.bot() ? " · bot" : ""), Action::challenge,
                     player.name()});
  }
}

}  // namespace

std::string sentence_of(const Error& error) {
  std::string text = error.message + ".";
  for (const char* opening : {"a ", "cannot ", "no ", "nobody ", "that ", "the ", "there ", "too ", "you "}) {
    if (text.starts_with(opening)) text[0] = ascii::to_upper(text[0]);
  }
  return text;
}

Board board_of(const MatchView& match) {
  Board board{.deal = match.deal, .moves = match.moves, .ply = match.moves.size(), .seat = match.seat};
  if (match.outcome) board.verdict = describe_verdict(match);
  for (const Seat seat : both_seats) {
    const Millis time = match.clock(seat, std::chrono::steady_clock::now());
    Board::Side& side = board.sides[seat];
    side = {.name = match.name(seat), .hurried = time < little_time, .away = match.away[seat] && !match.outcome};
    if (match.time_control.timed()) side.clock = format_clock(time);
    if (match.rated) side.rating = format_rating(match.players[seat]);
    if (match.rated && match.outcome) side.rating += fmt::format(" {:+}", rating_change(match, seat));
  }
  return board;
}

std::string title_of(const MatchView& match) {
  return fmt::format(
      "{}match {} · {} · {}", match.tournament == 0 ? "" : fmt::format("tournament {} · ", match.tournament), match.id,
      match.time_control.timed() ? "clock " + match.time_control.text() : "no clock", describe_stakes(match));
}

std::vector<MenuItem> lobby_items(const LobbyFacts& facts) {
  std::vector<MenuItem> items;
  items.reserve(facts.challenges.size());
  for (const v1::Offer& offer : facts.challenges) {
    items.push_back(
        {"Challenging you", offer.from().name(), describe_terms(offer), Action::accept, "", offer.offer_id()});
  }
  for (const MatchView* match : facts.own_matches) {
    items.push_back({"Your matches", "against " + match->name(other(*match->seat)), title_of(*match), Action::resume,
                     "", match->id});
  }
  if (!facts.you.empty()) add_opponents(items, facts);
  for (const v1::MatchSummary& match : facts.lobby.matches()) {
    if (match.first().name() == facts.you || match.second().name() == facts.you) continue;
    items.push_back({"Watch", match.first().name() + " – " + match.second().name(),
                     fmt::format("match {} · move {} of {}{}", match.match_id(), match.plies() + 1, match.letters(),
                                 match.rated() ? " · rated" : ""),
                     Action::watch, "", match.match_id()});
  }
  return items;
}

std::vector<MenuItem> standings_items(const v1::Tournament& tournament, const std::string& you) {
  std::vector<MenuItem> items;
  for (const v1::TournamentStanding& standing : tournament.standings()) {
    const std::string& name = standing.player().name();
    items.push_back({describe_progress(tournament),
                     fmt::format("{:2}. {}{}", standing.rank(), name, name == you ? " (you)" : ""),
                     describe_standing(standing) + (standing.present() || standing.withdrawn() ? "" : ", not here")});
  }
  return items;
}

}  // namespace letterpile::client
