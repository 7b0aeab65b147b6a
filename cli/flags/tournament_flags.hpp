// The flags that set a tournament's rules and players, shared by `tournament create` and `edit`.
#pragma once

#include <vector>

#include "cli/flags/deal_flags.hpp"
#include "letterpile/v1/tournament.pb.h"
#include "proto/time_control.hpp"

namespace letterpile::cli {

/// What is not set was not given.
struct TournamentFlags {
  std::string title;
  std::optional<v1::TournamentFormat> format;
  std::string champion;
  std::vector<std::string> players;
  std::optional<std::vector<std::string>> house_bots;
  std::optional<std::uint32_t> rounds;
  std::optional<std::uint32_t> minutes;
  std::optional<std::uint32_t> pairs;
  std::optional<std::uint32_t> max_matches;
  std::optional<std::uint32_t> until;
  bool wait = false;
  bool unrated = false;
  bool same_deals = false;
  DealFlags deal;
  std::optional<TimeControl> clock;
  std::optional<Millis> move_allowance;
  std::optional<Millis> first_move_time;
  std::optional<Millis> ready_time;
  std::optional<Millis> absence_time;
};

Result<v1::TournamentFormat> parse_format(const std::string& word);

void add_tournament_flags(Command command, TournamentFlags& flags);

/// `rules` with the changes that the flags ask for. Any flag about deals describes them anew. A failure is wrong usage.
Result<v1::TournamentRules> apply_flags(v1::TournamentRules rules, const TournamentFlags& flags);

}  // namespace letterpile::cli
