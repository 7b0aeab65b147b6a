#include "server/requests.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "server/parts.hpp"

namespace letterpile::server {
namespace {

/// The parts that have handlers. Those of the ladder answer only on a server that runs one.
auto service_parts(Parts& parts) {
  return std::tie(parts.sessions, parts.referee, parts.lobby, parts.dealing, parts.daily, parts.lookups, parts.reviews,
                  parts.director, parts.enrolments, parts.renames, parts.codes, parts.consoles, parts.admin,
                  parts.audit_trail, parts.health, parts.word_lists, parts.backups, parts.corrections, parts.documents);
}

auto ladder_parts(Ladder& ladder) {
  return std::tie(ladder, ladder.submissions, ladder.test_runs, ladder.standings, ladder.finals, ladder.workers,
                  ladder.challenges);
}

template <typename Part, typename... Some>
constexpr bool is_among(std::tuple<Some&...>* /*parts*/) {
  return (std::is_same_v<Part, Some> || ...);
}

/// What a handler's type says.
template <typename Part, typename Reply, typename Asker, typename Asked>
std::pair<Part, std::remove_cvref_t<Asked>>* part_and_body(Reply (Part::*)(Asker, Asked));

/// A handler gives a message, a `Refusable` or a `Later` of one, or a `Handled`, whose reply is Ok.
template <typename Reply>
Later<Body> as_body(Reply reply) {
  if constexpr (std::is_same_v<Reply, Handled>) {
    return reply.map([] { return Body(v1::Ok()); });
  } else {
    return Later<decltype(value_of(reply))>(std::move(reply));
  }
}

/// The row of the request that `method` takes.
template <auto method>
RequestType row(Access access, int cost, Audit audit) {
  using Types = std::remove_pointer_t<decltype(part_and_body(method))>;
  using Part = typename Types::first_type;
  using Asked = typename Types::second_type;
  const auto call = [](Parts& parts, const Request& request, const google::protobuf::Message& body) -> Later<Body> {
    const auto& asked = static_cast<const Asked&>(body);
    if constexpr (is_among<Part>(static_cast<decltype(service_parts(parts))*>(nullptr))) {
      return as_body((std::get<Part&>(service_parts(parts)).*method)(request, asked));
    } else if (parts.context.options.ladder) {
      return as_body((std::get<Part&>(ladder_parts(parts.ladder)).*method)(request, asked));
    } else {
      return refuse(v1::ERROR_CODE_NOT_FOUND, "this server runs no ladder; its host can start one with --ladder");
    }
  };
  return {field_number(*v1::ClientMessage::descriptor(), *Asked::descriptor()), access, cost, audit, call};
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
  if ((needed == Access::host || needed == Access::host_token) && !session.host) {
    return refuse(v1::ERROR_CODE_FORBIDDEN, "only the host may ask that; say hello with the host's token");
  }
  if (needed == Access::host_token && session.console != 0) {
    return refuse(v1::ERROR_CODE_FORBIDDEN,
                  "the console may not ask that; use 'letterpile admin' on the server's machine");
  }
  return {};
}

}  // namespace

// A legal move never gets here: the service hands it straight to the referee, and it costs nothing.
std::span<const RequestType> request_types() {
  using enum Access;
  using enum Audit;
  // clang-format off
  static const auto table = std::to_array({
      row<&Sessions::hello>(                      connected,   1, never),
      row<&Sessions::ping>(                       anyone,      1, never),
      row<&Sessions::sign_out>(                   named,      10, never),
      row<&Sessions::sign_out_others>(            named,      10, never),
      row<&Sessions::ways_in>(                    named,       1, never),
      row<&Referee::refuse_move>(                 player,      1, never),
      row<&Referee::resign>(                      player,      1, never),
      row<&Referee::watch>(                       greeted,     1, never),
      row<&Referee::unwatch>(                     greeted,     1, never),
      row<&Referee::show>(                        greeted,     1, never),
      row<&Lobby::challenge>(                     player,      1, never),
      row<&Lobby::seek>(                          player,      1, never),
      row<&Lobby::accept>(                        player,      1, never),
      row<&Lobby::decline>(                       player,      1, never),
      row<&Lobby::cancel>(                        player,      1, never),
      row<&Lobby::set_attention>(                 player,      1, never),
      row<&Lobby::show>(                          greeted,     1, never),
      row<&Lobby::show_invitation>(               greeted,     1, never),
      row<&Dealing::check_deals>(                 greeted,     5, never),
      row<&Daily::show>(                          greeted,     1, never),
      row<&Daily::play>(                          player,      1, never),
      row<&Lookups::words>(                       anyone,      1, never),
      row<&Lookups::history>(                     greeted,     1, never),
      row<&Lookups::leaderboard>(                 greeted,     1, never),
      row<&Reviews::hint>(                        player,      1, never),
      row<&Reviews::analyse>(                     greeted,     1, never),
      row<&Documents::csv>(                       host,        1, never),
      row<&Documents::qr_codes>(                  greeted,     5, never),
      row<&Director::join>(                       player,      1, never),
      row<&Director::leave>(                      greeted,     1, for_others),
      row<&Director::show>(                       greeted,     1, never),
      row<&Director::list>(                       greeted,     1, never),
      row<&Director::create>(                     host,        1, always),
      row<&Director::close>(                      host,        1, always),
      row<&Director::ready>(                      player,      1, never),
      row<&Director::edit>(                       host,        1, always),
      row<&Director::start>(                      host,        1, always),
      row<&Director::remove>(                     host,        1, always),
      row<&Director::annul>(                      host,        1, always),
      row<&Director::disqualify>(                 host,        1, always),
      row<&Admin::list_accounts>(                 host,        1, never),
      row<&Admin::list_live_matches>(             host,        1, never),
      row<&Admin::abort_match>(                   host,        1, always),
      row<&Admin::set_ban>(                       host,        1, always),
      row<&Admin::clear_bot_mark>(                host,        1, always),
      row<&Backups::write>(                       host_token,  1, always),
      row<&Backups::prepare>(                     host,        1, always),
      row<&Backups::get_part>(                    host,        1, never),
      row<&Enrolments::enrol>(                    host,        1, always),
      row<&Enrolments::print_cards>(              host,        1, always),
      row<&Enrolments::reissue>(                  host,        1, always),
      row<&Renames::rename_player>(               host,        1, always),
      row<&Renames::rename_self>(                 named,      10, never),
      row<&SignInCodes::make>(                    named,       1, never),
      row<&ConsoleSessions::make_link>(           host_token,  1, always),
      row<&ConsoleSessions::list>(                host,        1, never),
      row<&ConsoleSessions::revoke>(              host,        1, always),
      row<&AuditTrail::list>(                     host,        1, never),
      row<&Health::report>(                       host,        1, never),
      row<&WordLists::upload_part>(               host,        1, never),
      row<&WordLists::add>(                       host,        1, always),
      row<&WordLists::list>(                      host,        1, never),
      row<&WordLists::remove>(                    host,        1, always),
      row<&Corrections::erase>(                   host,        1, always),
      row<&Corrections::delete_copies>(           host,        1, always),
      row<&Corrections::remove_matches>(          host,        1, always),
      row<&Corrections::remove_versions>(         host,        1, always),
      row<&Corrections::start_season>(            host,        1, always),
      row<&Submissions::choose_files>(            greeted,     5, never),
      row<&Submissions::submit>(                  named,      10, never),
      row<&Submissions::show>(                    greeted,     5, never),
      row<&Submissions::list>(                    greeted,     1, never),
      row<&Submissions::choose>(                  greeted,     1, for_others),
      row<&Submissions::list_games>(              greeted,    10, never),
      row<&Submissions::show_log>(                greeted,     1, never),
      row<&Submissions::list_entries>(            host,        1, never),
      row<&TestRuns::run>(                        named,      10, never),
      row<&Standings::show>(                      greeted,     1, never),
      row<&Standings::history>(                   greeted,     5, never),
      row<&Standings::freeze>(                    host,        1, always),
      row<&Finals::show>(                         greeted,     1, never),
      row<&Finals::start>(                        host,        1, always),
      row<&Finals::stop>(                         host,        1, always),
      row<&Finals::replay_forfeits>(              host,        1, always),
      row<&Workers::languages>(                   greeted,     1, never),
      row<&Ladder::list_workers>(                 host,        1, never),
      row<&Workers::offer_slots>(                 worker,      1, never),
      row<&Workers::get_bundle>(                  worker,      1, never),
      row<&Workers::finish_job>(                  worker,      1, never),
      row<&Challenges::move>(                     worker,      1, never),
  });
  // clang-format on
  return table;
}

const RequestType& type_of(const v1::ClientMessage& message) {
  static constexpr RequestType unknown{0, Access::greeted, 1, Audit::never, nullptr};
  const auto found = std::ranges::find(request_types(), static_cast<int>(message.body_case()), &RequestType::body);
  return found != request_types().end() ? *found : unknown;
}

Later<Body> handle(Parts& parts, Request request, const v1::ClientMessage& message) {
  const RequestType& type = type_of(message);
  if (const Handled allowed = check_access(request.session, type.access); !allowed) return refuse(allowed.error());
  if (type.handle == nullptr) return refuse(v1::ERROR_CODE_UNKNOWN_REQUEST, "this server does not know that request");
  const auto& field = *v1::ClientMessage::descriptor()->FindFieldByNumber(type.body);
  const auto& body = v1::ClientMessage::GetReflection()->GetMessage(message, &field);
  // Before the handler, which may take a name away.
  auto action = parts.audit_trail.describe(type.audit, request.session, field.name(), body);
  request.lasting = action.has_value();
  Later<Body> reply = type.handle(parts, request, body);
  return action ? parts.audit_trail.follow(std::move(*action), std::move(reply)) : reply;
}

}  // namespace letterpile::server
