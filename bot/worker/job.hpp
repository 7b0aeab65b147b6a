// One job of a worker, from start to end on a thread of its own: a build, a pair of games, a seat in a match, or a
// test run.
#pragma once

#include "bot/worker/build_cache.hpp"
#include "game/deal.hpp"
#include "letterpile/v1/worker.pb.h"

namespace letterpile::bot {

/// Marks a program that has been built, on the positions of a seed. An error is this machine's fault, or means a stop.
using Marker = std::function<Result<v1::Marks>(const Build& build, std::uint64_t seed, std::stop_token stop)>;

/// The job's way to the server. Those that wait fail once the job is stopped.
struct JobLine {
  BuildCache::Fetch fetch_bundle;
  std::function<Result<v1::JobTurn>()> await_turn;
  std::function<void(const v1::JobMove&)> send_move;
};

/// Gives the report. An error is the worker's failure and no program's. A seat has no report: it plays until `stop`.
Result<v1::FinishJob> run_job(const v1::Job& job, std::shared_ptr<const Deal> deal, BuildCache& builds,
                              const Marker& marker, const JobLine& line, std::stop_token stop);

}  // namespace letterpile::bot
