#include "server/tournaments/scoreboard.hpp"

#include <algorithm>
#include <numeric>

namespace letterpile::server {
namespace {

double points_of(const PairingScore& score, size_t side) { return score.wins[side] + score.draws / 2.0; }

/// The results for which no match was played.
std::uint32_t unplayed_in(const PairingScore& score) {
  return score.walkovers[0] + score.walkovers[1] + score.both_lost;
}

double mean_margin(const PairingScore& score) { return score.completed == 0 ? 0 : score.margin / score.completed; }

}  // namespace

void accumulate(PairingScore& sum, const PairingScore& games, size_t side) {
  for (const size_t own : {0U, 1U}) {
    sum.wins[own] += games.wins[own ^ side];
    sum.forfeits[own] += games.forfeits[own ^ side];
    sum.walkovers[own] += games.walkovers[own ^ side];
  }
  sum.draws += games.draws;
  sum.both_lost += games.both_lost;
  sum.dropped += games.dropped;
  sum.completed += games.completed;
  sum.margin += side == 0 ? games.margin : -games.margin;
}

PairingScore score_game(size_t first_side, v1::EndReason reason, std::optional<Seat> winner, BySeat<Score> scores) {
  assert(reason != v1::END_REASON_ABORTED);
  PairingScore game;
  if (reason == v1::END_REASON_FINISHED) {
    game.completed = 1;
    game.margin = static_cast<double>(first_side == 0 ? scores.first - scores.second : scores.second - scores.first);
  }
  if (!winner) {
    game.draws = 1;
    return game;
  }
  const size_t side = *winner == Seat::first ? first_side : 1 - first_side;
  game.wins[side] = 1;
  if (reason != v1::END_REASON_FINISHED && reason != v1::END_REASON_RESIGNED) game.forfeits[1 - side] = 1;
  return game;
}

PairingScore score_games(std::span<const MatchRecord> games, size_t first_side) {
  PairingScore sum;
  for (const MatchRecord& game : games) {
    accumulate(sum, score_game(first_side, game.outcome->reason, game.outcome->winner, game.outcome->scores), 0);
    first_side = 1 - first_side;
  }
  return sum;
}

PairingScore decide_pair(const PairingScore& games) {
  const double lead = games.completed == 2 ? games.margin : 1.0 * games.forfeits[1] - games.forfeits[0];
  PairingScore pair{.completed = games.completed, .margin = games.margin};
  if (lead == 0) {
    pair.draws = 2;
    return pair;
  }
  const size_t loser = lead > 0 ? 1 : 0;
  pair.wins[1 - loser] = 2;
  if (games.forfeits[loser] > 0) pair.forfeits[loser] = 2;
  return pair;
}

EntryId Scoreboard::add_entry() {
  ranking_.reset();
  totals_.emplace_back();
  return size() - 1;
}

const PairingScore& Scoreboard::add(PairingId pairing, const PairingScore& games) {
  assert(games.settled() <= games_left(pairing));
  return count(pairing, games);
}

const PairingScore& Scoreboard::count(PairingId pairing, const PairingScore& games) {
  ranking_.reset();
  PairingScore& whole = pairings_[pairing];
  accumulate(whole, games, 0);
  for (const size_t side : {0U, 1U}) accumulate(totals_.at(pairing.side(side)), games, side);
  played_ += games.results();
  dropped_ += games.dropped;
  unplayed_games_ += unplayed_in(games);
  unplayed_in(whole) > 0 ? void(unplayed_.insert(pairing)) : void(unplayed_.erase(pairing));
  return whole;
}

bool Scoreboard::holds(PairingId pairing, const PairingScore& game) const {
  const PairingScore& whole = score(pairing);
  return whole.wins[0] >= game.wins[0] && whole.wins[1] >= game.wins[1] && whole.forfeits[0] >= game.forfeits[0] &&
         whole.forfeits[1] >= game.forfeits[1] && whole.draws >= game.draws && whole.dropped >= game.dropped &&
         whole.completed >= game.completed;
}

const PairingScore& Scoreboard::take_back(PairingId pairing, const PairingScore& game) {
  assert(holds(pairing, game));
  // Unsigned sums wrap, so adding these subtracts.
  const PairingScore opposite{{-game.wins[0], -game.wins[1]},
                              {-game.forfeits[0], -game.forfeits[1]},
                              -game.draws,
                              -game.both_lost,
                              -game.dropped,
                              -game.completed,
                              -game.margin,
                              {-game.walkovers[0], -game.walkovers[1]}};
  return count(pairing, opposite);
}

void Scoreboard::set_disqualified(EntryId entry, bool disqualified) {
  ranking_.reset();
  disqualified ? void(disqualified_.insert(entry)) : void(disqualified_.erase(entry));
}

PairingScore Scoreboard::counted_score(PairingId pairing) const {
  const PairingScore& games = score(pairing);
  const bool earlier = disqualified_.contains(pairing.earlier);
  const bool later = disqualified_.contains(pairing.later);
  if (!earlier && !later) return games;
  PairingScore counted{.dropped = games.dropped};
  (earlier && later ? counted.both_lost : counted.wins[earlier ? 1 : 0]) = games.results();
  return counted;
}

double Scoreboard::points(EntryId entry) const {
  return points(entry, disqualified_.empty() ? totals_[entry] : ranking().totals[entry]);
}

double Scoreboard::points(EntryId entry, const PairingScore& total) const {
  if (disqualified_.contains(entry)) return 0;
  return points_of(total, 0) + schedule_->byes(entry).value_or(Schedule::Byes()).points;
}

double Scoreboard::buchholz(EntryId entry, const std::vector<PairingScore>& totals) const {
  double sum = schedule_->byes(entry)->rounds * points(entry, totals[entry]);
  for (EntryId index = 0; index < schedule_->opponent_count(entry, size()); ++index) {
    const EntryId opponent = schedule_->opponent(entry, index);
    if (has_games(PairingId::of(entry, opponent))) sum += points(opponent, totals[opponent]);
  }
  return sum;
}

const PairingScore& Scoreboard::score(PairingId pairing) const {
  static constexpr PairingScore none;
  const auto found = pairings_.find(pairing);
  return found == pairings_.end() ? none : found->second;
}

std::vector<std::array<double, 3>> Scoreboard::merits(const std::vector<PairingScore>& totals) const {
  std::vector<std::array<double, 3>> merits;
  merits.reserve(size());
  for (EntryId entry = 0; entry < size(); ++entry) {
    // A champion has more opponents than the others.
    const EntryId shares = schedule_->ranks_by_total() ? 1 : std::max(schedule_->opponent_count(entry, size()), 1U);
    merits.push_back({points(entry, totals[entry]) / shares, schedule_->byes(entry) ? buchholz(entry, totals) : 0,
                      mean_margin(totals[entry])});
  }
  for (const EntryId entry : disqualified_) merits[entry] = {-1, 0, 0};
  if (!schedule_->all_meet()) return merits;
  for (const auto& [pairing, games] : pairings_) {
    if (merits[pairing.earlier][0] != merits[pairing.later][0] || disqualified_.contains(pairing.later)) continue;
    for (const size_t side : {0U, 1U}) merits[pairing.side(side)][1] += points_of(games, side);
  }
  return merits;
}

const Scoreboard::Ranking& Scoreboard::ranking() const {
  if (ranking_) return *ranking_;
  std::vector<PairingScore>& totals = ranking_.emplace().totals = totals_;
  if (!disqualified_.empty()) {
    totals.assign(size(), {});
    for (const auto& [pairing, games] : pairings_) {
      for (const size_t side : {0U, 1U}) accumulate(totals[pairing.side(side)], counted_score(pairing), side);
    }
  }
  const auto merit = merits(totals);
  std::vector<EntryId>& order = ranking_->order;
  order.resize(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](EntryId left, EntryId right) { return merit[left] > merit[right]; });
  for (std::uint32_t place = 0; place < size(); ++place) {
    const bool tied = place > 0 && merit[order[place]] == merit[order[place - 1]];
    ranking_->ranks.push_back(tied ? ranking_->ranks.back() : place + 1);
  }
  return *ranking_;
}

std::vector<EntryId> Scoreboard::add_standings(v1::Tournament& view) const {
  const auto& [totals, order, ranks] = ranking();
  for (std::uint32_t place = 0; place < size(); ++place) {
    const EntryId entry = order[place];
    const PairingScore& total = totals[entry];
    v1::TournamentStanding& line = *view.add_standings();
    line.set_rank(ranks[place]);
    line.set_points(points(entry, total) / games_in_a_result_);
    line.set_wins(total.wins[0] / games_in_a_result_);
    line.set_draws(total.draws / games_in_a_result_);
    line.set_losses((total.wins[1] + total.both_lost) / games_in_a_result_);
    line.set_forfeits((total.forfeits[0] + total.both_lost) / games_in_a_result_);
    line.set_mean_margin(mean_margin(total));
    line.set_games_left(games_left(entry));
    line.set_disqualified(disqualified_.contains(entry));
    if (const auto byes = schedule_->byes(entry)) {
      line.set_byes(byes->rounds);
      line.set_buchholz(buchholz(entry, totals) / games_in_a_result_);
    }
    if (size() > cross_table_players) continue;
    for (const EntryId opponent : order) {
      const PairingScore games = counted_score(PairingId::of(entry, opponent));
      line.add_points_against(points_of(games, entry < opponent ? 0 : 1) / games_in_a_result_);
      line.add_games_against(games.results() / games_in_a_result_);
    }
  }
  if (!unplayed_.empty()) add_forfeits(view);
  return order;
}

void Scoreboard::add_forfeits(v1::Tournament& view) const {
  std::vector<std::uint32_t> lines(size());
  for (std::uint32_t line = 0; line < size(); ++line) lines[ranking().order[line]] = line;
  view.set_unplayed_games(unplayed_games_);
  const auto list = [&](EntryId loser, EntryId opponent, std::uint32_t games, bool both) {
    if (games == 0 || view.forfeits_size() == forfeits_in_a_tournament) return;
    v1::Forfeit& forfeit = *view.add_forfeits();
    forfeit.set_loser(lines[loser]);
    forfeit.set_opponent(lines[opponent]);
    forfeit.set_games(games);
    forfeit.set_both(both);
  };
  for (const PairingId pairing : unplayed_) {
    if (view.forfeits_size() == forfeits_in_a_tournament) break;
    const PairingScore& games = score(pairing);
    list(pairing.later, pairing.earlier, games.walkovers[0], false);
    list(pairing.earlier, pairing.later, games.walkovers[1], false);
    list(pairing.earlier, pairing.later, games.both_lost, true);
  }
}

}  // namespace letterpile::server
