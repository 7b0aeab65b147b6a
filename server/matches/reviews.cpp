#include "server/matches/reviews.hpp"

#include <algorithm>

#include "engine/analysis.hpp"
#include "proto/convert.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

// Deals up to these sizes are reviewed in a few milliseconds.
constexpr int quickly_reviewed_letters = 18;
constexpr size_t quickly_reviewed_words = 200;

void add_options(const Pile& pile, const Hint& hint, google::protobuf::RepeatedPtrField<v1::Option>& options) {
  const auto add = [&](const Option& option) {
    v1::Option& view = *options.Add();
    view.set_letter(pile.letter(option.letter));
    view.set_value(option.value);
  };
  add(hint.first);
  if (hint.second.letter != hint.first.letter) add(hint.second);
}

v1::Hint hint_reply(const MatchRecord& record, const Budget& budget) {
  const Deal deal = record.deal->unpack();
  const Hint found = hint(deal, position_after(deal.pile(), record.moves), budget);
  v1::Hint view;
  view.set_match_id(record.id);
  view.set_ply(static_cast<std::uint32_t>(record.moves.size()));
  view.set_letter(deal.pile().letter(found.best));
  add_options(deal.pile(), found, *view.mutable_options());
  view.set_exact(found.exact);
  return view;
}

/// The engine sees only the board, and a match that was lost on time or by a forfeit was not lost there.
bool lost_on_the_board(const Outcome& outcome, Seat seat) {
  const bool played_out = outcome.reason == v1::END_REASON_FINISHED || outcome.reason == v1::END_REASON_RESIGNED;
  return played_out && outcome.winner == other(seat);
}

v1::Analysis analysis_reply(const MatchRecord& record, const Budget& budget) {
  const Deal deal = record.deal->unpack();
  const Analysis analysis = analyse(deal, record.moves, budget);
  v1::Analysis view;
  view.set_match_id(record.id);
  if (const auto ply = analysis.losing_ply;
      ply && lost_on_the_board(*record.outcome, analysis.plies[static_cast<size_t>(*ply)].seat)) {
    view.set_losing_ply(static_cast<std::uint32_t>(*ply));
  }
  for (const PlyAnalysis& ply : analysis.plies) {
    v1::PlyReview& review = *view.add_plies();
    review.set_ply(static_cast<std::uint32_t>(view.plies_size() - 1));
    review.set_letter(deal.pile().letter(ply.played));
    add_options(deal.pile(), ply.hint, *review.mutable_options());
    review.set_exact(ply.hint.exact);
    review.set_given_away(ply.given_away);
    for (const WordSwing& swing : std::span(ply.words).first(std::min(ply.words.size(), swings_in_a_ply))) {
      v1::WordSwing& word = *review.add_words();
      *word.mutable_word() = to_proto(deal.dictionary().words()[swing.word]);
      word.set_index(swing.word);
      word.set_seat(to_proto(swing.seat));
      word.set_gained(swing.gained);
      word.set_cost(swing.cost);
    }
  }
  return view;
}

}  // namespace

Handled Reviews::require_open(const Request& request, const PackedDeal& deal) const {
  if (referee_.is_being_rated(deal)) {
    return refuse(v1::ERROR_CODE_FORBIDDEN, "a rated match is being played on this deal; wait until it has ended");
  }
  return guard_(request.session.player, deal);
}

template <typename Reply>
Later<Reply> Reviews::answer(const Request& request, const Match& match,
                             Reply (*job)(const MatchRecord&, const Budget&), Millis time) {
  if (auto open = require_open(request, match.deal()); !open) return refuse(open.error());
  const bool quick =
      match.deal().pile().size() <= quickly_reviewed_letters && match.deal().word_count() <= quickly_reviewed_words;
  const Budget budget{.time = time, .hash_mb = search_hash_mb, .stop = request.until_abandoned()};
  return context_.jobs.compute(request, quick ? Queue::quick : Queue::slow, quick ? Millis(20) : time,
                               [job, record = match.record(), budget] { return job(record, budget); });
}

Later<v1::Hint> Reviews::hint(Request request, v1::GetHint query) {
  const MatchId id = query.match_id();
  const Match match = co_await referee_.find(request, id);
  const auto seat = match.seat_of(request.viewer());
  if (!seat || !match.record().practice) {
    co_return refuse(v1::ERROR_CODE_FORBIDDEN, "hints are for a person's own unrated games against a house bot");
  }
  if (match.record().daily()) co_return refuse(v1::ERROR_CODE_FORBIDDEN, "the daily deal has no hints");
  if (!match.live()) co_return refuse(v1::ERROR_CODE_MATCH_OVER, "match {} has ended; ask for its analysis", id);
  if (seat != match.position().to_move()) co_return refuse(v1::ERROR_CODE_NOT_YOUR_TURN, "hints are for your own turn");
  const auto is_rated = [this](const KeyedMatch& own) { return referee_.matches().at(own.match).match.record().rated; };
  if (std::ranges::any_of(request.session.player->matches, is_rated)) {
    co_return refuse(v1::ERROR_CODE_FORBIDDEN, "you are in a rated match; hints come back once it has ended");
  }
  co_return co_await answer(request, match, hint_reply, context_.limits().review_time);
}

Later<Match> Reviews::find_for_study(Request request, MatchId id) {
  Match match = co_await referee_.find(request, id);
  if (match.live()) co_return refuse(v1::ERROR_CODE_FORBIDDEN, "match {} can be analysed once it has ended", id);
  const Handled open =
      referee_.require_unsealed(match.record()).and_then([&] { return require_open(request, match.deal()); });
  if (!open) co_return refuse(open.error());
  co_return match;
}

Later<v1::Analysis> Reviews::analyse(Request request, v1::GetAnalysis query) {
  const Match match = co_await find_for_study(request, query.match_id());
  co_return co_await answer(request, match, analysis_reply, context_.limits().review_time);
}

Later<v1::Analysis> Reviews::analyse_quickly(const Request& request, const Match& match) {
  return answer(request, match, analysis_reply, std::min(quick_review_time, context_.limits().review_time));
}

}  // namespace letterpile::server
