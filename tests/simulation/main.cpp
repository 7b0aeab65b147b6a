// Runs the simulation over many seeds, or replays one with a trace.
#include <charconv>
#include <cstdio>
#include <span>

#include "proto/convert.hpp"
#include "server/log/log.hpp"
#include "tests/simulation/ladder.hpp"

namespace letterpile::simulation {
namespace {

struct Plan {
  std::uint64_t first = 1;
  std::uint64_t seeds = 100'000;
  bool trace = false;
  Planted planted = Planted::none;
  bool ladder = false;
};

std::optional<Plan> read_plan(std::span<char*> arguments) {
  const std::map<std::string_view, Planted> faults{{"early-ack", Planted::early_ack},
                                                   {"lost-move", Planted::lost_move},
                                                   {"stolen-time", Planted::stolen_time},
                                                   {"eager-flag", Planted::eager_flag},
                                                   {"endless-job", Planted::endless_job},
                                                   {"lost-game", Planted::lost_game},
                                                   {"doubled-game", Planted::doubled_game},
                                                   {"blamed-version", Planted::blamed_version},
                                                   {"forgotten-author", Planted::forgotten_author}};
  Plan plan;
  for (; arguments.size() >= 2; arguments = arguments.subspan(2)) {
    const std::string_view flag = arguments[0];
    const std::string_view value = arguments[1];
    std::uint64_t number = 0;
    const bool numeric =
        std::from_chars(value.data(), value.data() + value.size(), number).ptr == value.data() + value.size();
    if (flag == "--plant" && faults.contains(value)) {
      plan.planted = faults.at(value);
    } else if (flag == "--world" && (value == "matches" || value == "ladder")) {
      plan.ladder = value == "ladder";
    } else if (flag == "--seeds" && numeric) {
      plan.seeds = number;
    } else if (flag == "--first" && numeric) {
      plan.first = number;
    } else if (flag == "--replay" && numeric) {
      plan = {number, 1, true, plan.planted, plan.ladder};
    } else {
      return std::nullopt;
    }
  }
  return arguments.empty() ? std::optional(plan) : std::nullopt;
}

int run_plan(const Plan& plan) {
  server::set_log_level(server::LogLevel::off);
  Tally total;
  for (std::uint64_t seed = plan.first; seed < plan.first + plan.seeds; ++seed) {
    try {
      const Tally tally = (plan.ladder ? run_ladder : run_world)(seed, plan.planted, plan.trace);
      for (const auto& [reason, count] : tally.matches) total.matches[reason] += count;
      total.crashes += tally.crashes;
      total.drops += tally.drops;
    } catch (const std::exception& error) {
      fmt::print("seed {0} fails: {1}\nReplay it with: ./run simulate {2}--replay {0}\n", seed, error.what(),
                 plan.ladder ? "--world ladder " : "");
      return 1;
    }
  }
  fmt::print("{} seeds kept every promise through {} crashes and {} dropped connections. Matches:", plan.seeds,
             total.crashes, total.drops);
  for (const auto& [reason, count] : total.matches) fmt::print(" {} {}", count, reason_name(reason));
  fmt::print("\n");
  // A simulation in which nothing happens would keep every promise too.
  return plan.seeds >= 100 && total.matches.size() < (plan.ladder ? 2 : 5) ? 1 : 0;
}

}  // namespace
}  // namespace letterpile::simulation

int main(int count, char** arguments) {
  try {
    const auto plan = letterpile::simulation::read_plan(std::span(arguments, static_cast<size_t>(count)).subspan(1));
    if (plan) return letterpile::simulation::run_plan(*plan);
    std::fputs("usage: simulate [--world matches|ladder] [--seeds N] [--first SEED] [--replay SEED] [--plant FAULT]\n",
               stderr);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
  }
  return 2;
}
