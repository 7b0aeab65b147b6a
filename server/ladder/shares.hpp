// How much of the workers' time each person has had lately, by start-time fair queueing: whoever has had least goes
// next. Time that a person leaves unused is not saved up.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "server/core/edge.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {

class Shares {
 public:
  /// `unfinished` is what their jobs that still run have taken, or are expected to.
  Millis served(PlayerId person, Millis unfinished) const { return std::max(of(person).served + unfinished, level_); }
  /// What their next job is expected to take.
  Millis last_cost(PlayerId person) const { return of(person).last_cost; }
  /// How far the queue has come. Whoever has had less counts as having had this much.
  Millis level() const { return level_; }

  /// The turn has come of work that had this place in the queue.
  void reach(Millis place) { level_ = std::max(level_, place); }
  /// A job starts that the person will be charged for.
  void start(PlayerId person, Millis unfinished) { shares_[person].served = served(person, unfinished) - unfinished; }
  void charge(PlayerId person, Millis cost) {
    Share& share = shares_[person];
    share.last_cost = std::max(cost, Millis(1));
    share.served += share.last_cost;
  }

 private:
  struct Share {
    Millis served{0};
    Millis last_cost = first_job_estimate;
  };

  Share of(PlayerId person) const {
    const auto found = shares_.find(person);
    return found == shares_.end() ? Share() : found->second;
  }

  std::unordered_map<PlayerId, Share> shares_;
  Millis level_{0};
};

}  // namespace letterpile::server
