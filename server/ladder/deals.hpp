// The ladder's deals: which one a pairing plays next, and making one from its seed.
#pragma once

#include <deque>
#include <map>
#include <variant>

#include "server/core/context.hpp"

namespace letterpile::server {

/// A deal that is still to be made, or one that a stored match has.
using LadderDeal = std::variant<SeededDeal, SharedDeal>;

class LadderDeals {
 public:
  LadderDeals(Context& context, std::vector<LadderDealRecord> saved) : context_(context), deals_(std::move(saved)) {}

  /// The first deal after `played` that did not yet exist when the version `newest` was handed in, so that no version
  /// can have its solution built in. If there is none, a new one is made for all the versions up to `last_version`.
  LadderDealRecord next(DealId played, VersionId newest, VersionId last_version);

  /// Calls `done` now or later. Whatever is sent from then on can name the deal's dictionary by its hash.
  void make(const LadderDeal& wanted, std::function<void(const SharedDeal&)> done);

 private:
  Context& context_;
  std::vector<LadderDealRecord> deals_;
  std::deque<std::pair<SeededDeal, SharedDeal>> kept_;  ///< The last few that were made.
  std::map<SeededDeal, std::vector<std::function<void(const SharedDeal&)>>> waiting_;
};

/// What a match records of such a deal.
v1::DealSpec contest_spec(int letters);

}  // namespace letterpile::server
