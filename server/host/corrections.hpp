// The host's requests that take something out of the store: a person, old matches, copies, or a season's ratings.
#pragma once

#include "server/host/backups.hpp"
#include "server/ladder/programs.hpp"
#include "server/tournaments/director.hpp"

namespace letterpile::server {

class Corrections {
 public:
  Corrections(Context& context, Director& director, Programs& programs, Backups& backups,
              std::vector<SeasonRecord> seasons)
      : context_(context), director_(director), programs_(programs), backups_(backups), seasons_(std::move(seasons)) {}

  Later<v1::Erasure> erase(Request request, v1::ErasePlayer order);
  Later<v1::Ok> delete_copies(Request request, v1::DeleteCopies order);
  Later<v1::RemovedMatches> remove_matches(Request request, v1::RemoveMatches order);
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
  Programs& programs_;
  Backups& backups_;
  std::vector<SeasonRecord> seasons_;
  /// The copies that erasures have listed in this run. Only the erasure knows a name that had no account.
  std::set<std::string> listed_copies_;
};

}  // namespace letterpile::server
