#include "local/arena/ledger.hpp"

#include <algorithm>
#include <utility>

namespace letterpile::local {
namespace {

/// A program that has failed this often before its first move ends a test. One such fault may be the deal's doing.
constexpr std::uint32_t faults_that_end_a_test = 4;

}  // namespace

ArenaLedger::ArenaLedger(const ArenaPlan& plan)
    : scoreboard_(plan.gauntlet ? server::gauntlet(plan.pairs) : server::round_robin(plan.pairs)),
      gauntlet_(plan.gauntlet),
      test_(plan.test) {
  for (const ArenaBot& entrant : plan.bots) {
    entries_.push_back({entrant.name});
    scoreboard_.add_entry();
  }
}

server::EntryId ArenaLedger::entry_of(const std::string& name) const {
  return static_cast<server::EntryId>(std::ranges::find(entries_, name, &Entry::name) - entries_.begin());
}

size_t ArenaLedger::result_of(const Half& one, const Half& twin) const {
  if (!test_) return one.half_points + twin.half_points;
  const bool played_out = one.fault_lead == 0 && twin.fault_lead == 0;
  const Score lead = played_out ? one.margin + twin.margin : one.fault_lead + twin.fault_lead;
  return lead > 0 ? 4 : lead == 0 ? 2 : 0;
}

Result<void> ArenaLedger::add(const ArenaGame& game) {
  const BySeat<server::EntryId> seats{entry_of(game.names.first), entry_of(game.names.second)};
  const server::PairId id{server::PairingId::of(seats.first, seats.second), game.pair};
  const auto [earlier, later] = id.pairing;
  if (earlier == later || later == entries_.size() || (gauntlet_ && earlier != 0)) {
    return fail("its players do not meet in this arena");
  }
  const size_t first_side = seats.first == earlier ? 0 : 1;
  if (std::exchange(played_[id][first_side], true)) return fail("another file holds the same game");
  const server::PairingScore score = server::score_game(first_side, game.reason, game.winner, game.scores);
  scoreboard_.add(id.pairing, score);
  for (const Seat seat : both_seats) {
    Entry& entry = entries_[seats[seat]];
    entry.has_moved |= game.has_moved(seat);
    if (game.forfeited_by(seat) && entry.faults++ == 0) entry.first_fault = game.detail;
  }

  const Seat own = first_side == 0 ? Seat::first : Seat::second;
  const Half half{size_t{2} * score.wins[0] + score.draws, game.scores[own] - game.scores[other(own)],
                  int{game.fault_of(other(own))} - int{game.fault_of(own)}};
  if (const auto twin = halves_.extract(id)) {
    const size_t result = result_of(half, twin.mapped());
    ++entries_[earlier].pairs.at(result);
    ++entries_[later].pairs.at(4 - result);
  } else {
    halves_[id] = half;
  }
  return {};
}

void ArenaLedger::add_review(const BySeat<std::string>& names, BySeat<Score> given_away) {
  for (const Seat seat : both_seats) {
    Entry& entry = entries_.at(entry_of(names[seat]));
    entry.given_away += static_cast<double>(given_away[seat]);
    ++entry.reviewed;
  }
}

bool ArenaLedger::decided() const {
  const auto is_broken = [](const Entry& entry) { return entry.never_ran() && entry.faults >= faults_that_end_a_test; };
  return test_ && (std::ranges::any_of(entries_, is_broken) ||
                   test_->verdict(entries_.front().pairs) != server::Sprt::Verdict::undecided);
}

ArenaResults ArenaLedger::results() const {
  ArenaResults results;
  results.table.set_games_played(scoreboard_.games_played());
  results.table.set_games_total(scoreboard_.games_total());
  int place = 0;
  for (const server::EntryId id : scoreboard_.add_standings(results.table)) {
    const Entry& entry = entries_[id];
    results.table.mutable_standings(place++)->mutable_player()->set_name(entry.name);
    results.strengths.push_back({entry.pairs,
                                 entry.reviewed == 0 ? std::nullopt : std::optional(entry.given_away / entry.reviewed),
                                 entry.never_ran() ? std::optional(entry.first_fault) : std::nullopt});
  }
  if (!test_) return results;
  const auto broken = std::ranges::find_if(entries_, &Entry::never_ran);
  results.test = {*test_, entries_[0].name, entries_[1].name, entries_[0].pairs,
                  broken == entries_.end() ? "" : broken->name};
  return results;
}

}  // namespace letterpile::local
