#include "server/accounts/sessions.hpp"

#include <algorithm>

#include "proto/convert.hpp"
#include "server/log/log.hpp"
#include "server/matches/views.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {

Sessions::Sessions(Context& context, Authenticator& authenticator, SignInCodes& codes, ConsoleSessions& consoles,
                   Dealing& dealing, Referee& referee, Lobby& lobby)
    : context_(context),
      authenticator_(authenticator),
      codes_(codes),
      consoles_(consoles),
      dealing_(dealing),
      referee_(referee),
      lobby_(lobby) {
  consoles.on_end([this](std::uint32_t id) {
    const Refusal why{v1::ERROR_CODE_FORBIDDEN,
                      "this session of the console has ended; 'letterpile admin' prints a new link"};
    for (const auto& [connection, session] : context_.players.sessions()) {
      if (session->console == id) dismiss(*session, why, false);
    }
  });
  context.players.on_removal([this](const Player& player) {
    dismiss_all(player, {v1::ERROR_CODE_NOT_ADMITTED, player.erased() ? "the host has erased this account"
                                                                      : "the host has banned " + player.name()});
  });
}

Later<v1::Welcome> Sessions::hello(const Request& request, const v1::Hello& hello) {
  if (hello.sign_out_keys_size() > sign_out_keys_in_a_hello) {
    return refuse(v1::ERROR_CODE_INVALID, "a hello takes up to {} keys that sign out", sign_out_keys_in_a_hello);
  }
  for (const std::string& key : hello.sign_out_keys()) sign_out_by_key(key);
  const std::string ip = ip_of(request.session.peer);
  // A wrong host's token is refused before the code is looked at, and the right one needs no code.
  const bool as_host = !hello.host_token().empty() || !hello.console_token().empty();
  const bool guesses =
      !request.session.greeted && (!hello.join_code().empty() || !hello.sign_in_code().empty()) && !as_host;
  const auto verdict = guesses ? guesses_.check(ip, context_.edge.now()) : GuessLimiter::Verdict::judge_now;
  if (verdict == GuessLimiter::Verdict::judge_now) return judge(request.session, hello);
  if (verdict == GuessLimiter::Verdict::too_many) {
    dismiss(request.session,
            {v1::ERROR_CODE_RATE_LIMITED, "too many wrong codes come from your address; try again shortly"}, true);
    return {};  // The goodbye stands for the reply.
  }
  context_.edge.hold(request.caller.connection);
  const Later<v1::Welcome> reply;
  guesses_.enqueue(ip, [this, request, hello, reply] {
    context_.edge.release(request.caller.connection);
    context_.jobs.resume(request, [&] { reply.give(judge(request.session, hello)); });
  });
  return reply;
}

Refusable<v1::Welcome> Sessions::judge(Session& session, const v1::Hello& hello) {
  const std::string ip = ip_of(session.peer);
  const Player* known = context_.players.find(hello.name());
  const bool was_bot = known != nullptr ? known->account.bot : !hello.bot();
  const auto admission = session.greeted ? refuse(v1::ERROR_CODE_INVALID, "this connection has already said hello")
                                         : authenticator_.authenticate(hello, ip);
  if (!admission) {
    const v1::ErrorCode code = admission.error().code;
    if ((code == v1::ERROR_CODE_JOIN_CODE && !hello.join_code().empty()) ||
        (code == v1::ERROR_CODE_NOT_FOUND && !hello.sign_in_code().empty())) {
      guesses_.guessed_wrong(ip, context_.edge.now());
    }
    log(LogLevel::info, "hello_refused", {{"peer", session.peer}, {"why", admission.error().message}});
    if (++session.refused_hellos >= hellos_per_connection) dismiss(session, admission.error(), false);
    return refuse(admission.error());
  }
  session.greeted = true;
  session.away = hello.away();
  session.host = admission->host;
  session.worker = admission->worker;
  session.console = admission->console;
  session.player = admission->player;
  if (session.player != nullptr) {
    const Digest offered = digest_of(hello.device_token());
    const Digest used = has_token(context_.players, *session.player, offered) ? offered : digest_of(hello.token());
    if (used != session.player->account.token_hash) session.other_token = std::make_unique<Digest>(used);
  }
  context_.edge.admit(session.connection, session.worker);
  session.read_only = session.player == nullptr || hello.read_only();
  if (session.read_only) {
    if (session.player != nullptr) ++session.player->read_only_connections;
    return welcome(session, was_bot);
  }

  Player& player = *session.player;
  if (Session* older = player.playing) {
    context_.players.set_playing(player, nullptr);
    dismiss(*older, {v1::ERROR_CODE_DISPLACED, player.name() + " now plays on a newer connection"}, false);
    lobby_.player_displaced(player);
  }
  context_.players.set_playing(player, &session);
  log(player.house ? LogLevel::debug : LogLevel::info, "player_came",
      {{"name", player.name()}, {"peer", session.peer}});
  v1::Welcome reply = welcome(session, was_bot);
  referee_.player_came(player);
  lobby_.player_came(player);
  for (const auto& listener : listeners_) listener(player);
  return reply;
}

v1::Welcome Sessions::welcome(const Session& session, bool was_bot) const {
  v1::Welcome welcome;
  welcome.set_protocol_version(protocol_version);
  welcome.set_server_version(context_.options.version);
  for (const std::string& name : dealing_.list_names()) welcome.add_dictionaries(name);
  *welcome.mutable_default_time_control() = to_proto(context_.options.time_control);
  welcome.set_max_message_bytes(context_.options.max_message_bytes);
  welcome.set_ladder(context_.options.ladder.has_value());
  welcome.set_solver_withheld(context_.options.solver_withheld);
  welcome.set_page_url(context_.options.page_url);
  welcome.set_private_names(has_private_names(context_));
  welcome.set_enrolment(context_.players.has_enrolment());
  if (session.console != 0) *welcome.mutable_console_session() = consoles_.view(session.console);
  if (const Player* player = session.player) {
    welcome.set_may_rename(may_rename(context_, *player));
    *welcome.mutable_you() = player_view(player->account);
    if (player->account.bot && !was_bot && !player->house) {
      welcome.set_warning(
          fmt::format("{0} is now marked as a bot, and is ranked among the bots. If that is a mistake, "
                      "the host can undo it with 'letterpile admin unmark {0}'.",
                      player->name()));
    }
    welcome.set_sign_out_key(sign_out_key(*player, token_of(session)));
    if (is_playing(session)) lobby_.list_invitations(*player, welcome);
    for (const KeyedMatch& keyed : player->matches) welcome.add_match_ids(keyed.match);
    if (!player->house) welcome.set_max_matches(context_.limits().matches_per_player);
  }
  return welcome;
}

void Sessions::dismiss(Session& session, const Refusal& why, bool reconnect) {
  if (session.dismissed) return;
  session.dismissed = true;
  withdraw(session);
  log(LogLevel::info, "connection_dismissed", {{"peer", session.peer}, {"why", why.message}});
  context_.outbox.dismiss(session.connection, why, reconnect);
}

void Sessions::dismiss_all(const Player& player, const Refusal& why) {
  for (const auto& [connection, session] : context_.players.sessions()) {
    if (session->player == &player) dismiss(*session, why, false);
  }
}

void Sessions::dismiss_for_new_token(const Player& player) {
  const Refusal why{v1::ERROR_CODE_NAME_TAKEN, "the host has given " + player.name() + " a new token"};
  dismiss_all(player, why);
  for (const Player* bot : further_bots(context_.players, player)) dismiss_all(*bot, why);
}

void Sessions::dismiss_everyone(const Refusal& why) {
  std::vector<Player*> playing;
  for (const auto& [connection, session] : context_.players.sessions()) {
    if (!std::exchange(session->dismissed, true)) context_.outbox.dismiss(connection, why, true);
    if (is_playing(*session)) playing.push_back(session->player);
    referee_.stop_watching(*session);
  }
  for (Player* player : playing) context_.players.set_playing(*player, nullptr);
  for (Player* player : playing) lobby_.player_left(*player);
}

void Sessions::closed(ConnectionId connection) {
  const auto session = context_.players.session(connection);
  if (session == nullptr) return;
  withdraw(*session);
  if (session->read_only && session->player != nullptr) --session->player->read_only_connections;
  context_.players.forget(connection);
}

void Sessions::withdraw(Session& session) {
  referee_.stop_watching(session);
  if (!is_playing(session)) return;
  Player& player = *session.player;
  context_.players.set_playing(player, nullptr);
  log(player.house ? LogLevel::debug : LogLevel::info, "player_left", {{"name", player.name()}});
  lobby_.player_left(player);
  referee_.player_left(player);
}

}  // namespace letterpile::server
