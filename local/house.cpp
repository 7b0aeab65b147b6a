#include "local/house.hpp"

#include "base/secret.hpp"
#include "game/random.hpp"
#include "proto/name.hpp"
#include "server/log/log.hpp"
#include "server/model/limits.hpp"
#include "server/ratings/house_ratings.hpp"

namespace letterpile::local {

server::ServerOptions default_server_options() {
  return {.service = {.house_token = make_token(), .seed = fresh_seed(), .version = LETTERPILE_VERSION}};
}

Result<void> House::open(server::Server& server, const server::ServiceOptions& options, std::function<void()> ready) {
  ready_ = std::move(ready);
  for (const Level level : all_levels) {
    const auto descriptor = server.connect_inside();
    if (!descriptor) return fail(descriptor.error());
    add(*descriptor, options.house_token, {.level = level, .most_time = options.house_time});
  }
  thread_ = std::thread([this] { loop_.run(); });
  return {};
}

House::~House() {
  loop_.stop();
  if (thread_.joinable()) thread_.join();
}

void House::add(int descriptor, const std::string& token, const bot::EngineSettings& settings) {
  const std::string name = fmt::format("{}{}", house_prefix, level_name(settings.level));
  client::Login login{.endpoint = {.descriptor = descriptor}};
  login.hello.set_name(name);
  login.hello.set_token(token);
  login.hello.set_bot(true);
  const auto connected = [this] {
    if (++connected_ == bots_.size()) ready_();
  };
  // A socket pair ends only as the server stops.
  const auto finished = [name](const Result<void>& result) {
    log(server::LogLevel::debug, "house_bot_left", {{"name", name}, {"why", result ? "" : result.error().message}});
  };
  const auto movers = [this, settings](const client::MatchView& match) {
    bot::EngineSettings own = settings;
    own.hash_mb = server::search_hash_mb;
    if (match.rated) own.nodes = server::rated_house_nodes;
    return engines_.factory(own)(match);
  };
  bots_.emplace_back(loop_, std::move(login), bot::BotPlan(), movers,
                     bot::Bot::Callbacks{.connected = connected, .finished = finished});
}

}  // namespace letterpile::local
