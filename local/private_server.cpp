#include "local/private_server.hpp"

#include <latch>

#include "base/secret.hpp"
#include "server/log/log.hpp"

namespace letterpile::local {

Result<std::unique_ptr<PrivateServer>> PrivateServer::start(server::ServerOptions options) {
  std::unique_ptr<PrivateServer> self(new PrivateServer());
  options.data.clear();
  options.network.listen.port = 0;
  options.service.join_code = self->secret_ = make_token();
  options.service.host_token = self->host_token_ = make_token();
  options.network.limits.frame_bytes = options.network.limits.outgoing_bytes = 1 << 28;
  // Its clients share its process, so whatever silences them, such as Ctrl-Z, is no sign of death.
  options.network.limits.heartbeat = std::chrono::hours(24);
  options.service.limits.own_deal_words = options.service.limits.requests_per_second = 1 << 30;
  options.service.limits.deal_memory_mb = options.service.limits.stored_mb_per_day = 1 << 30;
  options.service.limits.engine_time = std::chrono::hours(1);
  server::set_log_level(server::LogLevel::error);

  const server::ServiceOptions service = options.service;
  auto server = server::Server::open(std::move(options));
  if (!server) return fail(server.error());
  self->server_ = std::move(*server);
  self->address_ = self->server_->address();
  const auto ready = std::make_shared<std::latch>(1);
  const auto opened = self->house_.open(*self->server_, service, [ready] { ready->count_down(); });
  if (!opened) return fail(opened.error());
  self->thread_ = std::thread([server = self->server_.get()] {
    if (const auto ran = server->run(); !ran)
      log(server::LogLevel::error, "server_failed", {{"why", ran.error().message}});
  });
  ready->wait();
  return self;
}

PrivateServer::~PrivateServer() {
  if (!thread_.joinable()) return;
  server_->stop();
  thread_.join();
}

client::Login PrivateServer::login(const std::string& name, bool bot) const {
  client::Login login{.endpoint = {.address = address_}};
  login.hello.set_name(name);
  login.hello.set_token(secret_);
  login.hello.set_join_code(secret_);
  login.hello.set_bot(bot);
  return login;
}

client::Login PrivateServer::host_login() const {
  client::Login login{.endpoint = {.address = address_}};
  login.hello.set_host_token(host_token_);
  return login;
}

}  // namespace letterpile::local
