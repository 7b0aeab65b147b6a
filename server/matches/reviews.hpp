// Hints and analysis: who may have them, and the engine's answers as messages.
#pragma once

#include "server/matches/referee.hpp"

namespace letterpile::server {

class Reviews {
 public:
  Reviews(Context& context, Referee& referee) : context_(context), referee_(referee) {}

  Later<Body> hint(Request request, v1::GetHint query);
  Later<Body> analyse(Request request, v1::GetAnalysis query);

 private:
  /// Runs `job` on a copy of the record, off the I/O thread, for the reply.
  template <typename Job>
  Later<Body> answer(const Request& request, const Match& match, Job job);

  Context& context_;
  Referee& referee_;
};

}  // namespace letterpile::server
