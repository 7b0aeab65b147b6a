// The parts of the service, wired to each other.
#pragma once

#include "proto/name.hpp"
#include "server/accounts/enrolments.hpp"
#include "server/accounts/renames.hpp"
#include "server/host/admin.hpp"
#include "server/host/audit_trail.hpp"
#include "server/host/backups.hpp"
#include "server/host/corrections.hpp"
#include "server/host/word_lists.hpp"
#include "server/ladder/ladder.hpp"
#include "server/lobby/daily.hpp"
#include "server/matches/lookups.hpp"
#include "server/matches/reviews.hpp"
#include "server/tournaments/director.hpp"

namespace letterpile::server {

struct Parts {
  Parts(Edge& edge, ServiceOptions options, Saved saved, DirectorOptions tournaments)
      : context(edge, std::move(options), std::move(saved.accounts), saved.last_player),
        referee(context, jobs, saved),
        daily(context, jobs, dealing, referee, std::move(saved.daily)),
        consoles(context, saved.console),
        actions(context, jobs, saved.console.last_action),
        word_lists(context, jobs, saved.console.word_lists,
                   [this](const std::string& name) { return director.uses_list(name); }),
        director(context, jobs, dealing, referee, sessions, std::move(saved.tournaments), std::move(tournaments)),
        ladder(context, jobs, referee, lobby, std::move(saved.ladder)),
        corrections(*this, std::move(saved.seasons)) {
    admin.on_ban([this](const Player& player) { director.withdraw_everywhere(player); });
    context.players.on_rename(
        [this](const Player& /*player*/, const std::string& /*old_name*/) { ladder.finals.forget_views(); });
  }

  Context context;
  Jobs jobs{context};
  Dealing dealing{context, jobs};
  Referee referee;
  Lobby lobby{context, dealing, referee};
  Daily daily;
  Lookalikes lookalikes{context.players};
  SignInCodes codes{context};
  ConsoleSessions consoles;
  Authenticator authenticator{context, lookalikes, codes, consoles};
  Sessions sessions{context, authenticator, consoles, dealing, referee, lobby};
  Enrolments enrolments{context, jobs, codes, sessions};
  Renames renames{context, lookalikes, sessions};
  HostActions actions;
  WordLists word_lists;
  BackupDownloads downloads{context, jobs};
  Lookups lookups{context, jobs};
  Reviews reviews{context, jobs, referee};
  Admin admin{context, jobs, referee, lobby, sessions};
  Director director;
  Ladder ladder;
  Corrections corrections;
};

}  // namespace letterpile::server
