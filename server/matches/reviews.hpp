// Hints and analysis: who may have them, and the engine's answers as messages.
#pragma once

#include "server/matches/referee.hpp"

namespace letterpile::server {

class Reviews {
 public:
  /// Refuses a player, who may be null, the study of a deal.
  using Guard = std::function<Handled(const Player*, const PackedDeal&)>;

  Reviews(Context& context, Referee& referee, Guard guard)
      : context_(context), referee_(referee), guard_(std::move(guard)) {}

  Later<Body> hint(Request request, v1::GetHint query);
  Later<Body> analyse(Request request, v1::GetAnalysis query);

 private:
  /// Runs `job` on a copy of the record, off the I/O thread, for the reply.
  template <typename Job>
  Later<Body> answer(const Request& request, const Match& match, Job job);

  Context& context_;
  Referee& referee_;
  Guard guard_;
};

}  // namespace letterpile::server
