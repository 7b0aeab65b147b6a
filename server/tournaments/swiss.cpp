#include "server/tournaments/swiss.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "game/random.hpp"
#include "server/tournaments/matching.hpp"
#include "server/tournaments/rounds.hpp"

namespace letterpile::server {
namespace {

Adjacency who_may_meet(const std::vector<SwissPlayer>& players) {
  std::unordered_map<EntryId, size_t> places;
  for (size_t place = 0; place < players.size(); ++place) places[players[place].entry] = place;
  Adjacency may_meet(players.size(), std::vector<bool>(players.size(), true));
  for (size_t place = 0; place < players.size(); ++place) {
    may_meet[place][place] = false;
    for (const EntryId opponent : players[place].met) {
      if (const auto found = places.find(opponent); found != places.end()) may_meet[place][found->second] = false;
    }
  }
  return may_meet;
}

/// Offers the byes in turn, and gives one wherever that costs no pair.
std::vector<int> match_with_fair_byes(const std::vector<SwissPlayer>& players, const Adjacency& may_meet) {
  std::vector<bool> has_bye(players.size());
  std::vector<int> partner = largest_matching(may_meet, has_bye);
  const auto byes = std::ranges::count(partner, unmatched);

  std::vector<size_t> turns(players.size());
  std::iota(turns.rbegin(), turns.rend(), 0);
  std::ranges::stable_sort(turns, {}, [&](size_t place) { return players[place].byes; });
  for (const size_t place : turns) {
    if (std::ranges::count(has_bye, true) == byes) break;
    has_bye[place] = true;
    if (std::vector<int> others = largest_matching(may_meet, has_bye); std::ranges::count(others, unmatched) == byes) {
      partner = std::move(others);
    } else {
      has_bye[place] = false;
    }
  }
  return partner;
}

/// Lets two pairs swap partners for as long as that lowers the sum of the squared gaps in points.
void narrow_gaps(const std::vector<SwissPlayer>& players, const Adjacency& may_meet, std::vector<int>& partner) {
  const auto cost = [&](int one, int another) {
    const double gap = players[one].points - players[another].points;
    return gap * gap;
  };
  for (bool swapped = true; std::exchange(swapped, false);) {
    for (int a = 0; a < std::ssize(players); ++a) {
      for (int c = a + 1; c < std::ssize(players) && partner[a] != unmatched; ++c) {
        const int b = partner[a];
        const int d = partner[c];
        if (c == b || d == unmatched || !may_meet[a][c] || !may_meet[b][d]) continue;
        if (cost(a, c) + cost(b, d) >= cost(a, b) + cost(c, d)) continue;
        partner[a] = c, partner[c] = a, partner[b] = d, partner[d] = b;
        swapped = true;
      }
    }
  }
}

class Swiss final : public Rounds {
 public:
  explicit Swiss(const SavedTournament& saved) : Rounds(saved), cut_short_by_(saved.record.cut_short_by) {}

  /// A bye is worth no more games than the others of its round were let play.
  std::optional<Byes> byes(EntryId entry) const override {
    const std::uint32_t dropped = is_on_bye(entry) ? std::min(cut_short_by_, games_in_a_meeting()) : 0;
    return Byes{of(entry).byes - (dropped == games_in_a_meeting() ? 1 : 0),
                games_in_a_meeting() * of(entry).byes - dropped};
  }

  void cut_short(std::uint32_t games) override { cut_short_by_ = games; }
  bool is_on_bye(EntryId entry) const override { return round() > 0 && of(entry).last_bye == round(); }

  std::uint32_t games_to_come(const Running& running) const override {
    const std::uint32_t rounds = running.tournament.has_rounds_left() ? running.rules().rounds() : 0;
    return games_in_a_meeting() * (rounds - std::min(rounds, round()));
  }

  void describe(const Running& running, v1::Tournament& view) const override {
    bool counts = cut_short_by_ == 0 || round() == 0;
    for (EntryId entry = 0; entry < running.size() && !counts; ++entry) {
      counts = of(entry).last_round == round() &&
               running.tournament.scoreboard().has_games(PairingId::of(entry, *of(entry).last_opponent));
    }
    view.set_round(counts ? round() : round() - 1);
  }

  void number_game(const Running& running, EntryId entry, v1::NextGame& next) const override {
    const auto opponent = running.tournament.meeting(entry);
    const std::uint32_t left = opponent ? running.tournament.meeting_games_left(PairingId::of(entry, *opponent)) : 0;
    next.set_game(games_in_a_meeting() * round() - left + 1);
    next.set_games(games_in_a_meeting() * round() + games_to_come(running));
  }

  std::optional<Time> explain_wait(const Running& running, EntryId entry, v1::NextGame& next) const override {
    const Tournament& tournament = running.tournament;
    if (tournament.meeting(entry) || !tournament.has_rounds_left()) return Rounds::explain_wait(running, entry, next);
    next.set_wait(!tournament.started() ? v1::WAIT_START : is_on_bye(entry) ? v1::WAIT_BYE : v1::WAIT_ROUND);
    return std::nullopt;
  }

 private:
  using Pairings = std::optional<std::vector<PairingId>>;

  bool is_ready_to_start(const Running& running, const Field& field) override {
    return field.quorum &&
           ((!field.open && field.there.size() == field.all.size()) || is_overdue(running, running.last_arrival));
  }

  void pair_players(Running& running, const Field& field) override {
    if (pairing_ && *pairing_) take_round(running, **std::exchange(pairing_, nullptr));
    if (pairing_ || !running.tournament.has_rounds_left() || !round_is_due(running, field)) return;
    std::vector<SwissPlayer> players;
    players.reserve(field.there.size());
    for (const EntryId entry : field.there) {
      players.push_back({entry, running.tournament.scoreboard().points(entry), of(entry).byes, of(entry).opponents});
    }
    pairing_ = std::make_shared<Pairings>();
    running.context.jobs.compute_unpaid(
        Queue::quick, [players, seed = running.context.random.next()] { return pair_swiss(players, seed); },
        [result = pairing_, advance = running.advance](std::vector<PairingId> pairings) {
          *result = std::move(pairings);
          advance();
        });
  }

  void take_round(Running& running, const std::vector<PairingId>& pairings) {
    Tournament& tournament = running.tournament;
    const auto has_withdrawn = [&](PairingId pairing) {
      return tournament.entry(pairing.earlier).withdrawn || tournament.entry(pairing.later).withdrawn;
    };
    // Then the round is paired again, if it is still due.
    if (std::ranges::any_of(pairings, has_withdrawn)) return;
    round_due_.reset();
    deserted_ = false;
    add_round(tournament, pairings);
    if (round() >= running.rules().rounds()) tournament.end_rounds();
  }

  bool two_have_not_met(const std::vector<EntryId>& entries) const {
    for (auto one = entries.begin(); one != entries.end(); ++one) {
      if (std::any_of(entries.begin(), one, [&](EntryId other) { return pairs({other, *one}) == 0; })) return true;
    }
    return false;
  }

  /// Whether to pair the next round now. It may end the rounds instead.
  bool round_is_due(Running& running, const Field& field) {
    Tournament& tournament = running.tournament;
    if (std::ranges::any_of(field.all, [&](EntryId id) { return tournament.meeting(id).has_value(); })) return false;
    round_due_ = round_due_.value_or(running.now());
    const bool waited = is_overdue(running, round_due_);
    if (!two_have_not_met(field.all) && (!field.open || round() > 0)) {
      if (waited || !field.open) tournament.end_rounds();
      return false;
    }
    if (!field.quorum) {
      deserted_ = true;
      round_due_ = running.now();
      return false;
    }
    const auto is_awaited = [&](EntryId entry) {
      const std::optional<Time> since = of(entry).away_since;
      return since && (deserted_ || (round() > 0 && !is_overdue(running, since)));
    };
    if (!waited && std::ranges::any_of(field.all, is_awaited)) return false;
    if (two_have_not_met(field.there)) return true;
    if (waited) tournament.end_rounds();
    return false;
  }

  std::uint32_t cut_short_by_;
  std::optional<Time> round_due_;      ///< Since when the next round could have been paired.
  bool deserted_ = false;              ///< Too few were there for that round.
  std::shared_ptr<Pairings> pairing_;  ///< Set while another thread pairs it, which takes too long for this one.
};

}  // namespace

std::unique_ptr<Schedule> swiss_schedule(const SavedTournament& saved) { return std::make_unique<Swiss>(saved); }

std::vector<PairingId> pair_swiss(std::vector<SwissPlayer> players, std::uint64_t seed) {
  Random(seed).shuffle(players);
  std::ranges::stable_sort(players, std::greater(), &SwissPlayer::points);
  const Adjacency may_meet = who_may_meet(players);
  std::vector<int> partner = match_with_fair_byes(players, may_meet);
  narrow_gaps(players, may_meet, partner);

  std::vector<PairingId> round;
  for (int place = 0; place < std::ssize(players); ++place) {
    const int other = partner[place] == unmatched ? place : partner[place];
    if (place <= other) round.push_back(PairingId::of(players[place].entry, players[other].entry));
  }
  return round;
}

}  // namespace letterpile::server
