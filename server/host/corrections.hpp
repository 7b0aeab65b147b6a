// The host's requests that take something out of the store: a person, old matches, copies, or a season's ratings.
#pragma once

#include "server/core/context.hpp"

namespace letterpile::server {

struct Parts;

class Corrections {
 public:
  /// A person leaves traces in every part, so it takes them all.
  Corrections(Parts& parts, std::vector<SeasonRecord> seasons) : parts_(parts), seasons_(std::move(seasons)) {}

  Handled erase(const Request& request, const v1::ErasePlayer& order);
  Handled delete_copies(const Request& request, const v1::DeleteCopies& order);
  Handled remove_matches(const Request& request, const v1::RemoveMatches& order);
  Handled start_season(const Request& request, const v1::StartSeason& order);

 private:
  /// `entered` says whether a tournament holds the name without an account.
  Handled erase_known(const Request& request, const v1::ErasePlayer& order, bool entered);
  /// All the accounts of the person who has this one, their own first.
  std::vector<Player*> accounts_of(Player& any) const;
  /// Completes `erasure`, which has their ids and names, and adds it to the batch.
  void erase_accounts(const std::vector<Player*>& accounts, Erasure& erasure);
  /// Ends all that the account is doing, and makes it anonymous.
  void retire(Player& player);
  Handled reply_with_copies(const Request& request, Erasure erasure, v1::Erasure view);
  /// Once all changes so far are saved, runs `job` with the store, and then `next` unless it failed or the caller went.
  void maintain(Caller caller, std::function<Result<void>(Store&)> job, std::function<Handled(const Request&)> next);

  Parts& parts_;
  std::vector<SeasonRecord> seasons_;
};

}  // namespace letterpile::server
