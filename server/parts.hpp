// The parts of the service, wired to each other. Each uses only those above it.
#pragma once

#include "server/accounts/enrolments.hpp"
#include "server/accounts/renames.hpp"
#include "server/documents/documents.hpp"
#include "server/host/admin.hpp"
#include "server/host/audit_trail.hpp"
#include "server/host/corrections.hpp"
#include "server/host/health.hpp"
#include "server/host/word_lists.hpp"
#include "server/lobby/daily.hpp"
#include "server/matches/lookups.hpp"
#include "server/matches/reviews.hpp"

namespace letterpile::server {

struct Parts {
  Parts(Edge& edge, ServiceOptions options, Saved saved, DirectorOptions tournaments)
      : context(edge, std::move(options), std::move(saved.accounts), saved.last_player),
        referee(context, saved),
        daily(context, dealing, referee, std::move(saved.daily)),
        lobby(context, dealing, referee, daily, saved.invitations),
        consoles(context, saved.console),
        director(context, dealing, referee, sessions, std::move(saved.tournaments), std::move(tournaments)),
        ladder(context, referee, reviews, lobby, director, std::move(saved.ladder)),
        audit_trail(context, saved.console.last_action),
        word_lists(context, director, saved.console.word_lists),
        backups(context, saved.console.last_backup_at),
        corrections(context, director, ladder, backups, std::move(saved.seasons)) {}

  Context context;
  Dealing dealing{context};
  Referee referee;
  Documents documents{context.jobs};
  Lookups lookups{context};
  Daily daily;
  Reviews reviews{context, referee, std::bind_front(&Daily::require_unspoiled, &daily)};
  Lobby lobby;
  Lookalikes lookalikes{context.players};
  SignInCodes codes{context};
  ConsoleSessions consoles;
  Authenticator authenticator{context, lookalikes, codes, consoles};
  Sessions sessions{context, authenticator, codes, consoles, dealing, referee, lobby};
  Enrolments enrolments{context, codes, sessions};
  Renames renames{context, lookalikes, sessions};
  Director director;
  Ladder ladder;
  Admin admin{context, referee};
  AuditTrail audit_trail;
  WordLists word_lists;
  Backups backups;
  Health health{context, referee, lobby, ladder, backups};
  Corrections corrections;
};

}  // namespace letterpile::server
