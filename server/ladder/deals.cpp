#include "server/ladder/deals.hpp"

#include <algorithm>

namespace letterpile::server {

LadderDealRecord LadderDeals::next(DealId played, VersionId newest, VersionId last_version) {
  const int letters = context_.options.ladder->letters;
  // Both the ids and the last versions only grow along the list.
  const auto usable = std::ranges::partition_point(
      deals_, [&](const LadderDealRecord& record) { return record.id <= played || record.last_version < newest; });
  const auto found = std::find_if(usable, deals_.end(), [&](const LadderDealRecord& record) {
    return record.deal == SeededDeal::usual(letters, record.deal.seed);
  });
  if (found != deals_.end()) return *found;
  deals_.push_back({deals_.empty() ? 1 : deals_.back().id + 1, SeededDeal::fresh(letters), last_version});
  context_.outbox.changes().ladder.deals.push_back(deals_.back());
  return deals_.back();
}

void LadderDeals::make(const LadderDeal& wanted, std::function<void(const SharedDeal&)> done) {
  if (const auto* made = std::get_if<SharedDeal>(&wanted)) return done(*made);
  const SeededDeal deal = std::get<SeededDeal>(wanted);
  if (const auto found = std::ranges::find(kept_, deal, &decltype(kept_)::value_type::first); found != kept_.end()) {
    done(SharedDeal(found->second));
    return;
  }
  auto& waiting = waiting_[deal];
  waiting.push_back(std::move(done));
  if (waiting.size() > 1) return;
  context_.jobs.compute_unpaid(
      Queue::quick, [deal] { return deal.make(); },
      [this, deal](const SharedDeal& made) {
        if (!made->small()) context_.outbox.changes().ladder.dictionaries.push_back({made->hash(), deal});
        if (kept_.size() == ladder_deals_kept) kept_.pop_front();
        kept_.emplace_back(deal, made);
        const auto node = waiting_.extract(deal);
        for (const auto& waiter : node.mapped()) waiter(made);
      });
}

v1::DealSpec contest_spec(int letters) {
  v1::DealSpec spec;
  spec.set_kind(v1::DEAL_KIND_CONTEST);
  spec.set_letters(static_cast<std::uint32_t>(letters));
  return spec;
}

}  // namespace letterpile::server
