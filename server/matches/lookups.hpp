// Answers what anyone may look up: history, the leaderboard and large dictionaries.
#pragma once

#include "server/core/jobs.hpp"

namespace letterpile::server {

class Lookups {
 public:
  Lookups(Context& context, Jobs& jobs) : context_(context), jobs_(jobs) {}

  Handled history(const Request& request, const v1::GetHistory& query);
  Handled leaderboard(const Request& request, const v1::GetLeaderboard& query);
  Handled words(const Request& request, const v1::GetWords& query);

 private:
  Handled send_page(const Request& request, std::function<Refusable<EncodedReply>(Archive&)> fetch);

  Context& context_;
  Jobs& jobs_;
};

}  // namespace letterpile::server
