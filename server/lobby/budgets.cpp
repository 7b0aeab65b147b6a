#include "server/lobby/budgets.hpp"

namespace letterpile::server {
namespace {

constexpr double bytes_per_mb = 1e6;
constexpr size_t dictionaries_remembered = 1000;

}  // namespace

Handled Budgets::check_memory(bool own, size_t more_bytes) const {
  const double most = context_.limits().deal_memory_mb * bytes_per_mb / (own ? 2 : 1);
  if (static_cast<double>(DealMemory::in_use() + more_bytes) <= most) return {};
  return refuse(v1::ERROR_CODE_LIMIT,
                "this server has no memory left for large deals; use a smaller deal, try again later, or ask the host "
                "to raise --max-deal-memory");
}

Handled Budgets::check_new(const Offer& offer, size_t own_bytes) const {
  if (offer.kind == Offer::Kind::invitation) {
    const auto same_ip = invitations_by_ip_.find(offer.ip);
    const double most = context_.limits().invitations;
    if (invitations_ >= context_.limits().invitations ||
        (same_ip != invitations_by_ip_.end() &&
         static_cast<double>(same_ip->second) >= most * address_share(offer.ip))) {
      return refuse(v1::ERROR_CODE_LIMIT,
                    "this server has as many open invitations as it allows; challenge someone by name, try again "
                    "later, or ask the host to raise --max-invitations");
    }
  }
  return own_bytes > ordinary_deal_bytes ? check_memory(true, own_bytes) : Handled();
}

Handled Budgets::check_deal(const Offer& offer, const PackedDeal& deal) {
  if (auto room = deal.ordinary() ? Handled() : check_memory(!offer.order && !offer.earlier_spec, 0); !room)
    return room;
  if (context_.disk.allows(offer.ip, stored_bytes(deal), context_.edge.now(),
                           deal.ordinary() ? 1 : large_things_part_of_disk))
    return {};
  return refuse(v1::ERROR_CODE_LIMIT,
                "this server has stored as many {} as it allows for now; try again later, or ask the host to raise "
                "--max-stored",
                deal.ordinary() ? "matches" : "large deals");
}

double Budgets::stored_bytes(const PackedDeal& deal) const {
  const bool known = !deal.small() && stored_dictionaries_.contains(deal.hash());
  return static_cast<double>(stored_bytes_per_match + (known ? 0 : deal.text_bytes()));
}

void Budgets::added(const Offer& offer) {
  if (offer.kind != Offer::Kind::invitation) return;
  ++invitations_;
  ++invitations_by_ip_[offer.ip];
}

void Budgets::removed(const Offer& offer) {
  if (offer.kind != Offer::Kind::invitation) return;
  --invitations_;
  if (--invitations_by_ip_[offer.ip] == 0) invitations_by_ip_.erase(offer.ip);
}

void Budgets::kept(const Offer& offer) {
  if (!offer.deal->ordinary())
    context_.disk.spend(offer.ip, static_cast<double>(offer.deal->text_bytes()), context_.edge.now());
}

void Budgets::stored(const Offer& offer) {
  context_.disk.spend(offer.ip, stored_bytes(*offer.deal), context_.edge.now());
  if (offer.deal->small()) return;
  if (stored_dictionaries_.size() == dictionaries_remembered) stored_dictionaries_.clear();
  stored_dictionaries_.insert(offer.deal->hash());
}

}  // namespace letterpile::server
