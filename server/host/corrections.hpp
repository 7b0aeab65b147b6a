// The host's requests that take something out of the store: a person, old matches or versions, copies, or a season's
// ratings.
#pragma once

#include "server/host/backups.hpp"
#include "server/ladder/ladder.hpp"

namespace letterpile::server {

class Corrections {
 public:
  Corrections(Context& context, Director& director, Ladder& ladder, Backups& backups, std::vector<SeasonRecord> seasons)
      : context_(context), director_(director), ladder_(ladder), backups_(backups), seasons_(std::move(seasons)) {}

  Later<v1::Erasure> erase(Request request, v1::ErasePlayer order);
  Later<v1::Ok> delete_copies(Request request, v1::DeleteCopies order);
  Later<v1::RemovedMatches> remove_matches(Request request, v1::RemoveMatches order);
  Later<v1::RemovedVersions> remove_versions(Request request, v1::RemoveVersions order);
  Refusable<v1::Season> start_season(const Request& request, const v1::StartSeason& order);

 private:
  /// All the accounts of the person who has this one, their own first.
  std::vector<Player*> accounts_of(Player& any) const;
  /// Completes `erasure`, which has their ids and names, and adds it to the batch.
  void erase_accounts(std::vector<Player*> accounts, Erasure& erasure);
  /// Once all changes so far are saved, makes `change` if there is one, and wipes the traces of all that has gone.
  Later<v1::Ok> rewrite_store(Request request, std::function<void(SQLite::Database&)> change = {});

  Context& context_;
  Director& director_;
  Ladder& ladder_;
  Backups& backups_;
  std::vector<SeasonRecord> seasons_;
  /// The copies that erasures have listed in this run. Only the erasure knows a name that had no account.
  std::set<std::string> listed_copies_;
};

}  // namespace letterpile::server
