// Hints and analysis: who may have them, and the engine's answers as messages.
#pragma once

#include "engine/budget.hpp"
#include "server/matches/referee.hpp"

namespace letterpile::server {

class Reviews {
 public:
  /// Refuses a player, who may be null, the study of a deal.
  using Guard = std::function<Handled(const Player*, const PackedDeal&)>;

  Reviews(Context& context, Referee& referee, Guard guard)
      : context_(context), referee_(referee), guard_(std::move(guard)) {}

  Later<v1::Hint> hint(Request request, v1::GetHint query);
  Later<v1::Analysis> analyse(Request request, v1::GetAnalysis query);

  /// A match that has ended, if the caller may study its deal now.
  Later<Match> find_for_study(Request request, MatchId id);
  /// For a match that has ended, and need not be in the store. It leaves more of the early moves as estimates.
  Later<v1::Analysis> analyse_quickly(const Request& request, const Match& match);

 private:
  Handled require_open(const Request& request, const PackedDeal& deal) const;
  /// Runs `job` on a copy of the record, off the I/O thread, for up to `time`.
  template <typename Reply>
  Later<Reply> answer(const Request& request, const Match& match, Reply (*job)(const MatchRecord&, const Budget&),
                      Millis time);

  Context& context_;
  Referee& referee_;
  Guard guard_;
};

}  // namespace letterpile::server
