#include "server/accounts/console_sessions.hpp"

#include "server/log/log.hpp"

namespace letterpile::server {
namespace {

Date date_after(Date date, std::chrono::seconds time) { return date + static_cast<Date>(time.count()); }

}  // namespace

ConsoleSessions::ConsoleSessions(Context& context, const SavedConsole& saved)
    : context_(context), last_id_(saved.last_session) {
  for (const ConsoleSessionRecord& session : saved.sessions) sessions_[session.id] = session;
}

Refusable<v1::ConsoleLink> ConsoleSessions::make_link(const Request& /*request*/,
                                                      const v1::MakeConsoleLink& /*order*/) {
  if (sessions_.size() >= most_console_sessions) {
    return refuse(v1::ERROR_CODE_LIMIT,
                  "the console has {} sessions and links; end some with 'letterpile admin revoke'", sessions_.size());
  }
  const std::string secret = make_token();
  const ConsoleSessionRecord session{.id = ++last_id_,
                                     .secret_hash = hash_of(secret),
                                     .expires_at = date_after(context_.edge.date(), console_link_time)};
  context_.outbox.changes().console.sessions.push_back(sessions_[session.id] = session);
  v1::ConsoleLink link;
  link.set_link(fmt::format("{}console#{}", context_.options.page_url, secret));
  link.set_expires_at(session.expires_at);
  return link;
}

v1::ConsoleSessions ConsoleSessions::list(const Request& /*request*/, const v1::ListConsoleSessions& /*query*/) {
  v1::ConsoleSessions list;
  for (const auto& [id, session] : sessions_) *list.add_sessions() = view(id);
  return list;
}

Handled ConsoleSessions::revoke(const Request& /*request*/, const v1::RevokeConsoleSession& order) {
  if (!order.all() && (order.id() == 0 || order.id() > last_id_)) {
    return refuse(v1::ERROR_CODE_NOT_FOUND, "the console has never had a session {}", order.id());
  }
  if (sessions_.contains(order.id())) end(order.id());
  while (order.all() && !sessions_.empty()) end(sessions_.begin()->first);
  return {};
}

Refusable<std::uint32_t> ConsoleSessions::admit(const v1::Hello& hello, const std::string& ip) {
  const std::string& token = hello.console_token();
  if (const ConsoleSessionRecord* session = find(token, true)) return session->id;
  if (hello.console_link().empty()) {
    return refuse(v1::ERROR_CODE_FORBIDDEN,
                  "this session of the console has ended; 'letterpile admin' prints a new link");
  }
  if (token.size() < min_console_token_bytes || token.size() > max_token_bytes || token == hello.console_link()) {
    return refuse(v1::ERROR_CODE_INVALID, "a link goes with a console token: a new secret of {} to {} bytes",
                  min_console_token_bytes, max_token_bytes);
  }
  ConsoleSessionRecord* session = find(hello.console_link(), false);
  if (session == nullptr) {
    return refuse(v1::ERROR_CODE_FORBIDDEN,
                  "this link was used already or is too old; 'letterpile admin' prints a new one");
  }
  const Date now = context_.edge.date();
  *session = {session->id, hash_of(token), now, date_after(now, console_session_time), ip};
  context_.outbox.changes().console.sessions.push_back(*session);
  log(LogLevel::info, "console_opened", {{"session", session->id}, {"address", ip}});
  return session->id;
}

v1::ConsoleSession ConsoleSessions::view(std::uint32_t id) const {
  const ConsoleSessionRecord& session = sessions_.at(id);
  v1::ConsoleSession view;
  view.set_id(id);
  view.set_opened_at(session.opened_at);
  view.set_expires_at(session.expires_at);
  view.set_address(session.address);
  return view;
}

void ConsoleSessions::expire() {
  for (auto next = sessions_.begin(); next != sessions_.end();) {
    const ConsoleSessionRecord& session = (next++)->second;
    if (session.expires_at <= context_.edge.date()) end(session.id);
  }
}

Digest ConsoleSessions::hash_of(const std::string& secret) const {
  return digest_of(context_.options.host_token + "\nconsole\n" + secret);
}

ConsoleSessionRecord* ConsoleSessions::find(const std::string& secret, bool opened) {
  const Digest hash = hash_of(secret);
  for (auto& [id, session] : sessions_) {
    const bool fits = (session.opened_at != 0) == opened && context_.edge.date() < session.expires_at;
    if (fits && same_secret(hash, session.secret_hash)) return &session;
  }
  return nullptr;
}

void ConsoleSessions::end(std::uint32_t id) {
  sessions_.erase(id);
  context_.outbox.changes().console.ended_sessions.push_back(id);
  listener_(id);
}

}  // namespace letterpile::server
