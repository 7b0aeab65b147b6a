// Answers what anyone may look up: history, the leaderboard and large dictionaries.
#pragma once

#include "server/core/context.hpp"

namespace letterpile::server {

class Lookups {
 public:
  explicit Lookups(Context& context) : context_(context) {}

  Later<Body> history(const Request& request, const v1::GetHistory& query);
  v1::Leaderboard leaderboard(const Request& request, const v1::GetLeaderboard& query);
  Later<Body> words(const Request& request, const v1::GetWords& query);

 private:
  Context& context_;
};

}  // namespace letterpile::server
