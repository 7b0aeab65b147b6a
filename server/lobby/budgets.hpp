// What offers and their matches may take of the whole server's memory and disk.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "server/lobby/offer.hpp"

namespace letterpile::server {

/// Large deals run out first, so that whoever fills a budget with them stops no ordinary match.
class Budgets {
 public:
  explicit Budgets(Context& context) : context_(context) {}

  /// Before an offer is kept. `own_bytes` is the size of the deal that it brings, as a message.
  Handled check_new(const Offer& offer, size_t own_bytes) const;
  /// Once its deal is made.
  Handled check_deal(const Offer& offer, const PackedDeal& deal);

  void added(const Offer& offer);
  void removed(const Offer& offer);
  /// The offer has led to a match, which is being stored.
  void stored(const Offer& offer);
  /// An invitation has been saved, with its deal.
  void kept(const Offer& offer);

 private:
  Handled check_memory(bool own, size_t more_bytes) const;
  double stored_bytes(const PackedDeal& deal) const;

  Context& context_;
  /// Large dictionaries that are known to be in the store, and so cost nothing more.
  std::unordered_set<std::string> stored_dictionaries_;
  size_t invitations_ = 0;
  std::unordered_map<std::string, size_t> invitations_by_ip_;
};

}  // namespace letterpile::server
