// `letterpile admin`: what the host can do to a running server. admin_people.cpp has the commands that say who is who.
#include <algorithm>
#include <filesystem>

#include "base/secret.hpp"
#include "cli/commands/asking.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/tournament_date.hpp"
#include "cli/reports/admin_report.hpp"
#include "cli/reports/wait_line.hpp"
#include "proto/name.hpp"
#include "server/check.hpp"
#include "server/model/limits.hpp"

namespace letterpile::cli {
namespace {

struct AdminOptions {
  std::string name;
  std::string path;
  std::uint32_t id = 0;  ///< Of a match, or of a session of the console.
  std::uint32_t date = 0;
  std::uint32_t keep = 0;
  bool replay = false;
  bool dry_run = false;
  bool delete_copies = false;
};

using AdminCommands = ServerCommands<AdminOptions>;

Result<void> print_console_link(Asking& server, const AdminOptions& /*options*/) {
  if (const auto found = server.connection(); !found) return server.misuse(found.error());
  server.request.mutable_make_console_link();
  return server.ask<v1::ConsoleLink>().map([&](const v1::ConsoleLink& made) {
    server.print(made, printable(made.link()) + '\n');
    if (server.flags.json) return;
    fmt::print(
        stderr,
        "Open this link within {} minutes. It works once, and signs that browser in to the console for {} hours.\n"
        "'letterpile admin --help' lists the commands.\n",
        server::console_link_time.count(), server::console_session_time.count());
  });
}

Result<void> list_players(Asking& server, const AdminOptions& /*options*/) {
  v1::ListAccounts& query = *server.request.mutable_list_accounts();
  const auto move_on = [&](const auto& seen) { query.set_after_name(seen.rbegin()->standing().player().name()); };
  return server.ask_all(&v1::Accounts::mutable_accounts, move_on).map([&](const v1::Accounts& all) {
    server.print_each(all.accounts(), format_accounts(all));
  });
}

Result<void> list_live_matches(Asking& server, const AdminOptions& /*options*/) {
  v1::ListLiveMatches& query = *server.request.mutable_list_live_matches();
  const auto move_on = [&](const auto& seen) { query.set_after_id(seen.rbegin()->match_id()); };
  return server.ask_all(&v1::LiveMatches::mutable_matches, move_on).map([&](const v1::LiveMatches& all) {
    if (all.matches().empty()) fmt::print(stderr, "No match is live.\n");
    server.print_each(all.matches(), format_live_matches(all.matches()));
  });
}

Result<void> abort_match(Asking& server, const AdminOptions& options) {
  server.request.mutable_abort_match()->set_match_id(options.id);
  return server.order(fmt::format("match {} is aborted", options.id));
}

Result<void> annul_match(Asking& server, const AdminOptions& options) {
  server.request.mutable_annul_match()->set_match_id(options.id);
  server.request.mutable_annul_match()->set_replay(options.replay);
  return server.show<v1::Tournament>([&](const v1::Tournament& tournament) {
    return fmt::format("match {} {} tournament {}\n", options.id,
                       options.replay ? "is annulled, and will be played again in" : "no longer counts in",
                       tournament.tournament_id());
  });
}

AdminCommands::Task set_ban(bool banned) {
  return [banned](Asking& server, const AdminOptions& options) {
    server.request.mutable_set_ban()->set_name(options.name);
    server.request.mutable_set_ban()->set_banned(banned);
    return server.order(options.name + (banned ? " is banned" : " may play again"));
  };
}

Result<void> unmark(Asking& server, const AdminOptions& options) {
  server.request.mutable_clear_bot_mark()->set_name(options.name);
  return server.order(options.name + " is listed as a person", flat_json({{"name", options.name}, {"bot", false}}));
}

Result<void> back_up(Asking& server, const AdminOptions& options) {
  const std::string path = std::filesystem::absolute(options.path);
  server.request.mutable_backup()->set_path(path);
  server.request.mutable_backup()->set_keep(options.keep);
  if (options.keep == 0) return server.order("the store is copied to " + printable(path));
  return server.order(fmt::format("the store is copied into {}, which keeps the last {}", printable(path),
                                  counted(options.keep, "copy", "copies")));
}

Result<server::CheckedStore> check_with_progress(const std::string& place) {
  WaitLine line("Copying the store and checking its pages");
  return server::check_store(
      place, [&](size_t done, size_t all) { line.set(fmt::format("Checking match {} of {}", done, all)); });
}

Result<void> check_files(const AskingFlags& flags, const std::string& backup) {
  const Result<std::string> place = backup.empty() ? data_directory(flags.connection.data) : backup;
  return place.and_then(check_with_progress).map([&](const server::CheckedStore& store) {
    const std::string sentence =
        fmt::format("no damage found in {}: {}, {} and {}", printable(store.path), counted(store.players, "player"),
                    counted(store.matches, "match", "matches"), counted(store.tournaments, "tournament"));
    const std::string json = flat_json({{"path", store.path},
                                        {"players", store.players},
                                        {"matches", store.matches},
                                        {"tournaments", store.tournaments}});
    fmt::print("{}\n", flags.json ? json : sentence);
  });
}

Result<void> erase_person(Asking& server, const AdminOptions& options) {
  server.request.mutable_erase_player()->set_name(options.name);
  server.request.mutable_erase_player()->set_dry_run(options.dry_run);
  const auto erasure = server.ask<v1::Erasure>();
  if (!erasure) return fail(erasure.error());
  // The host must not take a slip of the pen for an erasure.
  if (erasure->names().empty() && std::ranges::none_of(erasure->copies(), &v1::StoreCopy::holds_name)) {
    return fail(
        "neither the store nor a copy that it can read holds the name {}; check the spelling, unless you have "
        "erased it before",
        quote(options.name));
  }
  std::vector<std::string> deleted;
  for (const v1::StoreCopy& copy : erasure->copies()) {
    if (options.delete_copies && copy.holds_name()) deleted.push_back(copy.path());
  }
  server.request.mutable_delete_copies()->mutable_paths()->Add(deleted.begin(), deleted.end());
  const Result<void> deletion = deleted.empty() ? Result<void>() : server.send().map([](const auto&) {});
  if (!deletion) deleted.clear();
  fmt::print("{}", server.flags.json ? erasure_json(*erasure, deleted) + "\n"
                                     : format_erasure(options.name, *erasure, deleted));
  return deletion;
}

Result<void> remove_old_matches(Asking& server, const AdminOptions& options) {
  server.request.mutable_remove_matches()->set_ended_before(options.date);
  server.request.mutable_remove_matches()->set_dry_run(options.dry_run);
  return server.show<v1::RemovedMatches>([&](const v1::RemovedMatches& removed) {
    std::string line = fmt::format("{} {} that ended before {}\n", options.dry_run ? "would remove" : "removed",
                                   counted(removed.matches(), "match", "matches"), format_date(options.date));
    if (removed.kept_for_tournaments() == 0) return line;
    return fmt::format("{}kept {} of tournaments that have not finished\n", line,
                       counted(removed.kept_for_tournaments(), "match", "matches"));
  });
}

Result<void> remove_old_versions(Asking& server, const AdminOptions& options) {
  server.request.mutable_remove_versions()->set_submitted_before(options.date);
  server.request.mutable_remove_versions()->set_dry_run(options.dry_run);
  return server.show<v1::RemovedVersions>([&](const v1::RemovedVersions& removed) {
    return fmt::format("{} the files and logs of {} handed in before {}\n",
                       options.dry_run ? "would remove" : "removed", counted(removed.versions(), "version"),
                       format_date(options.date));
  });
}

Result<void> start_new_season(Asking& server, const AdminOptions& /*options*/) {
  server.request.mutable_start_season()->set_key(make_token());
  return server.show<v1::Season>([](const v1::Season& season) {
    return fmt::format("season {} has begun, and all ratings start afresh\n", season.number());
  });
}

Result<void> list_console_sessions(Asking& server, const AdminOptions& /*options*/) {
  server.request.mutable_list_console_sessions();
  return server.ask<v1::ConsoleSessions>().map([&](const v1::ConsoleSessions& all) {
    if (all.sessions().empty()) return fmt::print(stderr, "Nobody is signed in to the console.\n");
    server.print_each(all.sessions(), format_console_sessions(all));
  });
}

/// 0 stands for all of them.
Result<std::uint32_t> parse_console_session(const std::string& given) {
  const std::uint32_t id = number_from<std::uint32_t>(given).value_or(0);
  if (given == "all" || id != 0) return id;
  return fail("{} is neither a number from 'letterpile admin sessions' nor 'all'", quote(given));
}

Result<void> revoke_console_session(Asking& server, const AdminOptions& options) {
  server.request.mutable_revoke_console_session()->set_id(options.id);
  server.request.mutable_revoke_console_session()->set_all(options.id == 0);
  const std::string which = options.id == 0 ? "every session" : fmt::format("session {}", options.id);
  return server.order(which + " of the console has ended");
}

Result<void> list_host_actions(Asking& server, const AdminOptions& /*options*/) {
  v1::ListHostActions& query = *server.request.mutable_list_host_actions();
  const auto move_on = [&](const auto& seen) { query.set_before_id(seen.rbegin()->id()); };
  return server.ask_all(&v1::HostActions::mutable_actions, move_on).map([&](const v1::HostActions& all) {
    server.print_each(all.actions(), format_host_actions(all));
  });
}

Result<void> show_health(Asking& server, const AdminOptions& /*options*/) {
  server.request.mutable_get_health();
  return server.show<v1::Health>(format_health);
}

/// It reads files, so it takes no connection flags.
void add_admin_check(AdminCommands admin) {
  AskingFlags& flags = *admin.group.flags;
  Command command =
      admin.group.parent.subcommand("check", "Look for damage in a store or a backup, with or without a server running",
                                    "letterpile admin check\nletterpile admin check letterpile-backup.db");
  command.text("file", "FILE", admin.options->path, "A backup, in place of the data directory")
      .excludes(command.text("--data", "DIR", flags.connection.data, "The server's data directory"));
  command.toggle("--json", flags.json, "Print a line of JSON");
  command.action([admin] { return report(check_files(*admin.group.flags, admin.options->path)); });
}

void add_admin_corrections(const AdminCommands& admin) {
  AdminOptions& options = *admin.options;
  const auto add_dry_run = [&](Command command) {
    return command.toggle("--dry-run", options.dry_run, "Say what would go, and change nothing");
  };
  Command erase = admin.add("erase", "Remove a person, their programs and their name for good",
                            " north --dry-run\nletterpile admin erase north --delete-copies", erase_person);
  erase.parsed("name", "NAME", options.name, check_player_name, "Any name of the person").required();
  erase
      .toggle("--delete-copies", options.delete_copies,
              "Also delete the known backups and migration copies that hold it")
      .excludes(add_dry_run(erase));
  const auto add_removal = [&](const std::string& what, const char* summary, AdminCommands::Task task) {
    Command remove = admin.add("remove-" + what, summary, " --until 2031-06-30", std::move(task));
    remove.parsed("--until", "DATE", options.date, parse_date, "The last day, or the time, of the " + what + " that go")
        .required();
    add_dry_run(remove);
  };
  add_removal("matches", "Remove old matches for good; no rating or standing changes", remove_old_matches);
  add_removal("versions", "Remove the files and logs of the ladder's old versions for good", remove_old_versions);
  admin.add("new-season", "Start everyone's ratings afresh", "", start_new_season);
}

}  // namespace

void add_admin(Command root) {
  const AdminCommands top{{root, "letterpile", Audience::host}};
  const AdminCommands admin =
      top.below(top.add("admin", "Print a link to the host's console, or look after a running server from here",
                        "\nletterpile admin enrol class.csv --sheet cards.html"
                        "\nletterpile admin backup letterpile-backup.db",
                        print_console_link),
                Audience::host);
  AdminOptions& options = *admin.options;
  add_admin_people(admin.group);
  admin.add("players", "List every name", "", list_players);
  admin.add("matches", "List the live matches", "", list_live_matches);
  admin.add("abort", "Call a live match off", " 7", abort_match).id("match", options.id, "The match").required();
  Command annul =
      admin.add("annul", "Take a finished game out of its tournament's standings", " 7 --replay", annul_match);
  annul.id("match", options.id, "The match").required();
  annul.toggle("--replay", options.replay, "Have it played again, unrated, with the same deal and seats");
  for (Command command :
       {admin.add("ban", "Close a name's connections, abort its matches and keep it out", " north", set_ban(true)),
        admin.add("unban", "Let a banned name back in", " north", set_ban(false)),
        admin.add("unmark", "List a name that is marked as a bot as a person again", " north", unmark)}) {
    command.parsed("name", "NAME", options.name, check_name, "The player").required();
  }
  Command backup = admin.add("backup", "Have the server copy its store to a new file",
                             " letterpile-backup.db\nletterpile admin backup backups --keep 7", back_up);
  backup.text("file", "FILE", options.path, "Where, on the server's machine; with --keep, a folder").required();
  backup.number("--keep", "N", options.keep, 1U, 10'000U,
                "Name the copy by its date, and delete all but the last N such");
  add_admin_check(admin);
  add_admin_corrections(admin);
  admin.add("sessions", "List the browsers that are signed in to the console", "", list_console_sessions);
  admin.add("revoke", "Sign a browser out of the console", " all", revoke_console_session)
      .parsed("session", "ID|all", options.id, parse_console_session, "The session")
      .required();
  admin.add("actions", "List what the host has done, latest first", "", list_host_actions);
  admin.add("health", "Show how the server is", "", show_health);
}

}  // namespace letterpile::cli
