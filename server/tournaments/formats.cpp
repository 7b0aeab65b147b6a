#include "server/tournaments/formats.hpp"

#include <algorithm>

#include "proto/time_control.hpp"
#include "server/matches/views.hpp"
#include "server/tournaments/swiss.hpp"
#include "server/tournaments/timed.hpp"

namespace letterpile::server {
namespace {

struct Format {
  v1::TournamentFormat value;
  std::unique_ptr<Schedule> (*schedule)(const SavedTournament&);
  std::uint32_t most_pairs = most_tournament_pairs;
  std::uint32_t default_matches = default_tournament_matches;
  // A format without a default for one of these has no such rule.
  std::uint32_t default_rounds = 0;
  std::uint32_t default_minutes = 0;
  Millis default_absence{0};
};

const std::array<Format, 4> formats{{
    {v1::TOURNAMENT_FORMAT_ROUND_ROBIN, [](const auto& saved) { return round_robin(saved.record.rules.pairs()); }},
    {v1::TOURNAMENT_FORMAT_GAUNTLET, [](const auto& saved) { return gauntlet(saved.record.rules.pairs()); }},
    {v1::TOURNAMENT_FORMAT_SWISS, swiss_schedule, most_pairs_in_a_meeting, most_tournament_players / 2,
     default_swiss_rounds, 0, default_swiss_absence},
    {v1::TOURNAMENT_FORMAT_TIMED, timed_schedule, most_pairs_in_a_meeting, most_tournament_players / 2, 0,
     default_timed_minutes, default_timed_absence},
}};

const Format& format_of(const v1::TournamentRules& rules) {
  const auto* found = std::ranges::find(formats, rules.format(), &Format::value);
  return found != formats.end() ? *found : formats.front();
}

}  // namespace

Handled complete_format(v1::TournamentRules& rules) {
  if (!v1::TournamentFormat_IsValid(rules.format())) {
    return refuse(v1::ERROR_CODE_INVALID, "a tournament is a round robin, a gauntlet, a Swiss or a timed one");
  }
  const Format& format = format_of(rules);
  if ((format.value == v1::TOURNAMENT_FORMAT_GAUNTLET) == rules.champion().empty()) {
    return refuse(v1::ERROR_CODE_INVALID, "a gauntlet needs a champion, and no other format has one");
  }
  if (rules.rounds() > (format.default_rounds != 0 ? most_swiss_rounds : 0)) {
    return refuse(v1::ERROR_CODE_INVALID, "only a Swiss tournament has rounds, and at most {}", most_swiss_rounds);
  }
  if (rules.minutes() > (format.default_minutes != 0 ? most_timed_minutes : 0)) {
    return refuse(v1::ERROR_CODE_INVALID, "only a timed tournament has minutes, and at most {}", most_timed_minutes);
  }
  if (rules.pairs() > format.most_pairs) {
    return refuse(v1::ERROR_CODE_INVALID, "a pairing plays at most {} pairs", format.most_pairs);
  }
  if (Millis(rules.ready_ms()) > longest_ready_time) {
    return refuse(v1::ERROR_CODE_INVALID, "a countdown takes at most {} s", format_seconds(longest_ready_time));
  }
  if (const Millis wait(rules.absence_ms());
      rules.has_absence_ms() && (wait < shortest_absence || wait > longest_absence)) {
    return refuse(v1::ERROR_CODE_INVALID, "the wait for an absent player is from {} to {} s",
                  format_seconds(shortest_absence), format_seconds(longest_absence));
  }

  rules.set_format(format.value);
  if (rules.pairs() == 0) rules.set_pairs(1);
  if (rules.rounds() == 0) rules.set_rounds(format.default_rounds);
  if (rules.minutes() == 0) rules.set_minutes(format.default_minutes);
  if (rules.max_matches() == 0) rules.set_max_matches(format.default_matches);
  if (!rules.has_ready_ms()) rules.set_ready_ms(to_ms(default_ready_time));
  if (!rules.has_absence_ms()) rules.set_absence_ms(to_ms(format.default_absence));
  if (format.default_absence == Millis(0)) rules.clear_absence_ms();
  return {};
}

std::unique_ptr<Schedule> schedule_for(const SavedTournament& saved) {
  return format_of(saved.record.rules).schedule(saved);
}

std::uint64_t games_planned(const v1::TournamentRules& rules, EntryId players) {
  return 2 * (schedule_for({{.rules = rules}})->pairs_in_all(players) +
              std::uint64_t{players / 2} * rules.rounds() * rules.pairs());
}

}  // namespace letterpile::server
