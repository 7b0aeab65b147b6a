#include "server/requests.hpp"

#include <algorithm>
#include <array>

#include "server/host/health.hpp"
#include "server/parts.hpp"

namespace letterpile::server {
namespace {

using Message = v1::ClientMessage;

/// A handler that calls `method` of one of the parts with the message's `body`.
template <auto part, auto method, auto body>
Handled call(Parts& parts, const Request& request, const Message& message) {
  return (parts.*part.*method)(request, (message.*body)());
}

/// The same for a part of the ladder.
template <auto part, auto method, auto body>
Handled call_ladder(Parts& parts, const Request& request, const Message& message) {
  if (!parts.context.options.ladder) {
    return refuse(v1::ERROR_CODE_NOT_FOUND, "this server runs no ladder; its host can start one with --ladder");
  }
  return (parts.ladder.*part.*method)(request, (message.*body)());
}

Handled answer_ping(Parts& parts, const Request& request, const Message& /*message*/) {
  parts.context.outbox.reply_ok(request.caller);
  return {};
}

Handled refuse_unknown(Parts& /*parts*/, const Request& /*request*/, const Message& /*message*/) {
  return refuse(v1::ERROR_CODE_UNKNOWN_REQUEST, "this server does not know that request");
}

// A legal move never gets here: the service hands it straight to the referee, and it costs nothing.
// clang-format off
constexpr auto request_table = [] { using enum Access; return std::to_array<RequestType>({
    {Message::kHello,            connected, 1, call<&Parts::sessions, &Sessions::hello, &Message::hello>},
    {Message::kPing,             anyone,    1, answer_ping},
    {Message::kMove,             player,    1, call<&Parts::referee, &Referee::refuse_move, &Message::move>},
    {Message::kResign,           player,    1, call<&Parts::referee, &Referee::resign, &Message::resign>},
    {Message::kWatch,            greeted,   1, call<&Parts::referee, &Referee::watch, &Message::watch>},
    {Message::kUnwatch,          greeted,   1, call<&Parts::referee, &Referee::unwatch, &Message::unwatch>},
    {Message::kGetMatch,         greeted,   1, call<&Parts::referee, &Referee::show, &Message::get_match>},
    {Message::kChallenge,        player,    1, call<&Parts::lobby, &Lobby::challenge, &Message::challenge>},
    {Message::kSeek,             player,    1, call<&Parts::lobby, &Lobby::seek, &Message::seek>},
    {Message::kAccept,           player,    1, call<&Parts::lobby, &Lobby::accept, &Message::accept>},
    {Message::kDecline,          player,    1, call<&Parts::lobby, &Lobby::decline, &Message::decline>},
    {Message::kCancel,           player,    1, call<&Parts::lobby, &Lobby::cancel, &Message::cancel>},
    {Message::kGetLobby,         greeted,   1, call<&Parts::lobby, &Lobby::show, &Message::get_lobby>},
    {Message::kGetInvitation,    greeted,   1, call<&Parts::lobby, &Lobby::show_invitation, &Message::get_invitation>},
    {Message::kCheckDeals,       greeted,   5, call<&Parts::dealing, &Dealing::check_deals, &Message::check_deals>},
    {Message::kGetDaily,         greeted,   1, call<&Parts::daily, &Daily::show, &Message::get_daily>},
    {Message::kPlayDaily,        player,    1, call<&Parts::daily, &Daily::play, &Message::play_daily>},
    {Message::kGetWords,         anyone,    1, call<&Parts::lookups, &Lookups::words, &Message::get_words>},
    {Message::kGetHistory,       greeted,   1, call<&Parts::lookups, &Lookups::history, &Message::get_history>},
    {Message::kGetLeaderboard,   greeted,   1, call<&Parts::lookups, &Lookups::leaderboard, &Message::get_leaderboard>},
    {Message::kGetHint,          player,    1, call<&Parts::reviews, &Reviews::hint, &Message::get_hint>},
    {Message::kGetAnalysis,      greeted,   1, call<&Parts::reviews, &Reviews::analyse, &Message::get_analysis>},
    {Message::kJoinTournament,   player,    1, call<&Parts::director, &Director::join, &Message::join_tournament>},
    {Message::kLeaveTournament,  greeted,   1, call<&Parts::director, &Director::leave, &Message::leave_tournament>},
    {Message::kGetTournament,    greeted,   1, call<&Parts::director, &Director::show, &Message::get_tournament>},
    {Message::kListTournaments,  greeted,   1, call<&Parts::director, &Director::list, &Message::list_tournaments>},
    {Message::kCreateTournament, host,      1, call<&Parts::director, &Director::create, &Message::create_tournament>},
    {Message::kCloseTournament,  host,      1, call<&Parts::director, &Director::close, &Message::close_tournament>},
    {Message::kReady,            player,    1, call<&Parts::director, &Director::ready, &Message::ready>},
    {Message::kEditTournament,   host,      1, call<&Parts::director, &Director::edit, &Message::edit_tournament>},
    {Message::kStartTournament,  host,      1, call<&Parts::director, &Director::start, &Message::start_tournament>},
    {Message::kDeleteTournament, host,      1, call<&Parts::director, &Director::remove, &Message::delete_tournament>},
    {Message::kAnnulMatch,       host,      1, call<&Parts::director, &Director::annul, &Message::annul_match>},
    {Message::kDisqualify,       host,      1, call<&Parts::director, &Director::disqualify, &Message::disqualify>},
    {Message::kListAccounts,     host,      1, call<&Parts::admin, &Admin::list_accounts, &Message::list_accounts>},
    {Message::kListLiveMatches,  host,      1, call<&Parts::admin, &Admin::list_live_matches, &Message::list_live_matches>},
    {Message::kAbortMatch,       host,      1, call<&Parts::admin, &Admin::abort_match, &Message::abort_match>},
    {Message::kSetBan,           host,      1, call<&Parts::admin, &Admin::set_ban, &Message::set_ban>},
    {Message::kClearBotMark,     host,      1, call<&Parts::admin, &Admin::clear_bot_mark, &Message::clear_bot_mark>},
    {Message::kBackup,           host,      1, call<&Parts::admin, &Admin::backup, &Message::backup>},
    {Message::kEnrol,                host,      1, call<&Parts::enrolments, &Enrolments::enrol, &Message::enrol>},
    {Message::kPrintCards,           host,      1, call<&Parts::enrolments, &Enrolments::print_cards, &Message::print_cards>},
    {Message::kReissue,              host,      1, call<&Parts::enrolments, &Enrolments::reissue, &Message::reissue>},
    {Message::kRenamePlayer,         host,      1, call<&Parts::renames, &Renames::rename_player, &Message::rename_player>},
    {Message::kRename,               named,    10, call<&Parts::renames, &Renames::rename_self, &Message::rename>},
    {Message::kMakeSignInCode,       named,     1, call<&Parts::codes, &SignInCodes::make, &Message::make_sign_in_code>},
    {Message::kSignOut,              named,    10, call<&Parts::sessions, &Sessions::sign_out, &Message::sign_out>},
    {Message::kMakeConsoleLink,      host,      1, call<&Parts::consoles, &ConsoleSessions::make_link, &Message::make_console_link>},
    {Message::kListConsoleSessions,  host,      1, call<&Parts::consoles, &ConsoleSessions::list, &Message::list_console_sessions>},
    {Message::kRevokeConsoleSession, host,      1, call<&Parts::consoles, &ConsoleSessions::revoke, &Message::revoke_console_session>},
    {Message::kListHostActions,      host,      1, call<&Parts::actions, &HostActions::list, &Message::list_host_actions>},
    {Message::kGetHealth,            host,      1, report_health},
    {Message::kUploadPart,           host,      1, call<&Parts::word_lists, &WordLists::upload_part, &Message::upload_part>},
    {Message::kAddWordList,          host,      1, call<&Parts::word_lists, &WordLists::add, &Message::add_word_list>},
    {Message::kListWordLists,        host,      1, call<&Parts::word_lists, &WordLists::list, &Message::list_word_lists>},
    {Message::kRemoveWordList,       host,      1, call<&Parts::word_lists, &WordLists::remove, &Message::remove_word_list>},
    {Message::kPrepareBackup,        host,      1, call<&Parts::downloads, &BackupDownloads::prepare, &Message::prepare_backup>},
    {Message::kGetBackupPart,        host,      1, call<&Parts::downloads, &BackupDownloads::get_part, &Message::get_backup_part>},
    {Message::kErasePlayer,      host,      1, call<&Parts::corrections, &Corrections::erase, &Message::erase_player>},
    {Message::kDeleteCopies,     host,      1, call<&Parts::corrections, &Corrections::delete_copies, &Message::delete_copies>},
    {Message::kRemoveMatches,    host,      1, call<&Parts::corrections, &Corrections::remove_matches, &Message::remove_matches>},
    {Message::kStartSeason,      host,      1, call<&Parts::corrections, &Corrections::start_season, &Message::start_season>},
    {Message::kSubmit,           named,    10, call_ladder<&Ladder::submissions, &Submissions::submit, &Message::submit>},
    {Message::kGetVersion,       greeted,   5, call_ladder<&Ladder::submissions, &Submissions::show, &Message::get_version>},
    {Message::kListVersions,     greeted,   1, call_ladder<&Ladder::submissions, &Submissions::list, &Message::list_versions>},
    {Message::kChooseVersion,    greeted,   1, call_ladder<&Ladder::submissions, &Submissions::choose, &Message::choose_version>},
    {Message::kListVersionGames, greeted,  10, call_ladder<&Ladder::submissions, &Submissions::list_games, &Message::list_version_games>},
    {Message::kGetGameLog,       greeted,   1, call_ladder<&Ladder::submissions, &Submissions::show_log, &Message::get_game_log>},
    {Message::kListEntries,      host,      1, call_ladder<&Ladder::submissions, &Submissions::list_entries, &Message::list_entries>},
    {Message::kGetLadder,        greeted,   1, call_ladder<&Ladder::standings, &Standings::show, &Message::get_ladder>},
    {Message::kGetLadderHistory, greeted,   5, call_ladder<&Ladder::standings, &Standings::history, &Message::get_ladder_history>},
    {Message::kFreezeLadder,     host,      1, call_ladder<&Ladder::standings, &Standings::freeze, &Message::freeze_ladder>},
    {Message::kGetFinal,         greeted,   1, call_ladder<&Ladder::finals, &Finals::show, &Message::get_final>},
    {Message::kStartFinal,       host,      1, call_ladder<&Ladder::finals, &Finals::start, &Message::start_final>},
    {Message::kStopFinal,        host,      1, call_ladder<&Ladder::finals, &Finals::stop, &Message::stop_final>},
    {Message::kGetLanguages,     greeted,   1, call_ladder<&Ladder::workers, &Workers::languages, &Message::get_languages>},
    {Message::kListWorkers,      host,      1, call_ladder<&Ladder::workers, &Workers::list, &Message::list_workers>},
    {Message::kOfferSlots,       worker,    1, call_ladder<&Ladder::workers, &Workers::offer_slots, &Message::offer_slots>},
    {Message::kGetBundle,        worker,    1, call_ladder<&Ladder::workers, &Workers::get_bundle, &Message::get_bundle>},
    {Message::kFinishJob,        worker,    1, call_ladder<&Ladder::workers, &Workers::finish_job, &Message::finish_job>},
    {Message::kJobMove,          worker,    1, call_ladder<&Ladder::challenges, &Challenges::move, &Message::job_move>},
}); }();
// clang-format on

}  // namespace

std::span<const RequestType> request_types() { return request_table; }

const RequestType& type_of(const Message& message) {
  static constexpr RequestType unknown(Message::BODY_NOT_SET, Access::greeted, 1, refuse_unknown);
  const auto* found = std::ranges::find(request_table, message.body_case(), &RequestType::body);
  return found != request_table.end() ? *found : unknown;
}

Handled check_access(const Session& session, Access needed) {
  if (needed != Access::connected && !session.greeted) {
    return refuse(v1::ERROR_CODE_HELLO_NEEDED, R"(say hello first, such as {{"hello":{{"protocol_version":{}}}}})",
                  protocol_version);
  }
  if (needed != Access::connected && needed != Access::anyone && session.worker != (needed == Access::worker)) {
    return refuse(v1::ERROR_CODE_FORBIDDEN, "{}",
                  session.worker ? "a worker's token allows only a worker's requests"
                                 : "only a worker may ask that; say hello with the workers' token");
  }
  if (needed == Access::named && session.player == nullptr) {
    return refuse(v1::ERROR_CODE_FORBIDDEN, "that needs a name; say hello with a name and a token");
  }
  if (needed == Access::player && !is_playing(session)) {
    return refuse(v1::ERROR_CODE_FORBIDDEN, "this connection is read-only; to play, say hello with a name and a token");
  }
  if (needed == Access::host && !session.host) {
    return refuse(v1::ERROR_CODE_FORBIDDEN, "only the host may ask that; say hello with the host's token");
  }
  return {};
}

}  // namespace letterpile::server
