// A daily budget of the whole server, of which one address may use only half.
#pragma once

#include <string>
#include <unordered_map>

#include "server/core/leaky_bucket.hpp"

namespace letterpile::server {

/// The part of a budget of the whole server that one address may use. Loopback may be a proxy for everyone.
inline double address_share(const std::string& ip) { return is_loopback(ip) ? 1 : 0.5; }

/// What is spent comes back at a steady rate, in a day for all of it. It starts afresh when the server does.
class Quota {
 public:
  /// The address for what the server spends by itself.
  static constexpr const char* own = "::1";

  explicit Quota(double per_day) : per_day_(per_day) {}

  /// Whether `amount` fits, if this kind of spending may use only a `part` of the budget.
  bool allows(const std::string& ip, double amount, Time now, double part = 1) {
    const auto its = by_ip_.find(ip);
    const double share = address_share(ip);
    return spent(total_, 1, now) + amount <= per_day_ * part &&
           (its == by_ip_.end() ? 0 : spent(its->second, share, now)) + amount <= per_day_ * part * share;
  }

  /// Spends it if it fits, and says whether it did.
  bool take(const std::string& ip, size_t amount, Time now, double part = 1) {
    const bool fits = allows(ip, static_cast<double>(amount), now, part);
    if (fits) spend(ip, static_cast<double>(amount), now);
    return fits;
  }

  void spend(const std::string& ip, double amount, Time now) {
    if (by_ip_.size() >= tidy_at_) tidy(now);
    spent(total_, 1, now);
    total_.spend(amount);
    spent(by_ip_[ip], address_share(ip), now);
    by_ip_[ip].spend(amount);
  }

 private:
  double spent(LeakyBucket& bucket, double share, Time now) const {
    constexpr double seconds_per_day = 24 * 3600;
    return bucket.spent(now, per_day_ * share / seconds_per_day);
  }

  void tidy(Time now) {
    for (auto next = by_ip_.begin(); next != by_ip_.end();) {
      next = spent(next->second, address_share(next->first), now) == 0 ? by_ip_.erase(next) : std::next(next);
    }
    tidy_at_ = 2 * by_ip_.size() + 1;
  }

  double per_day_;
  LeakyBucket total_;
  std::unordered_map<std::string, LeakyBucket> by_ip_;
  size_t tidy_at_ = 0;
};

}  // namespace letterpile::server
