// Turns what a request says of its deal into a deal, off the I/O thread.
#pragma once

#include <deque>

#include "server/core/context.hpp"

namespace letterpile::server {

/// A checked request for the dealer.
struct DealOrder {
  DealSpec spec;
  std::string dictionary;  ///< A list's name; empty for the built-in one.

  /// Whether neither player could have known or shaped the deal, as a rated match needs.
  bool impartial() const { return !spec.seed && spec.kind != DealKind::winnable; }
  /// Which of the engine's threads it suits.
  Queue queue() const;
  /// What a match records of it. `winnable` says that the deal came out so.
  std::shared_ptr<const v1::DealSpec> recorded(bool winnable = false) const;
};

struct Dealt {
  SharedDeal deal;
  bool winnable = false;  ///< The dealer made it so, for the seat that its order favours.
};

class Dealing {
 public:
  explicit Dealing(Context& context) : context_(context) {}

  Refusable<DealOrder> check(const v1::DealSpec& spec) const;
  /// The job that makes the deal. It may run on any thread.
  std::function<Result<Dealt>()> job(const DealOrder& order, std::uint64_t seed) const;

  /// These charge the session for the time. After a `stop`, the deal is neither begun nor given.
  Later<Dealt> deal(const Session& session, const DealOrder& order, const std::stop_token& stop);
  Later<Dealt> adopt(const Session& session, const v1::Deal& own, const std::stop_token& stop);

  /// Takes back a deal that nobody has seen, for the next who orders the same.
  void take_back(const DealOrder& order, SharedDeal deal);

  Later<v1::DealChecks> check_deals(const Request& request, const v1::CheckDeals& query);
  std::vector<std::string> list_names() const;

 private:
  /// The host's list that an order names, if there is one.
  std::optional<Dealer> dealer_of(const DealOrder& order) const;
  Later<Dealt> run(const Session& session, Queue queue, std::function<Result<Dealt>()> job,
                   const std::stop_token& stop);

  Context& context_;
  std::deque<std::pair<DealSpec, SharedDeal>> spares_;  ///< Small deals from the built-in list, oldest first.
};

}  // namespace letterpile::server
