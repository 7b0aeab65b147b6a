#include "client/terminal/screen/review_page.hpp"

#include <fmt/format.h>

#include "client/terminal/screen/from_server.hpp"
#include "proto/convert.hpp"
#include "proto/name.hpp"

namespace letterpile::client {

void ReviewPage::load() {
  if (match_page_.match()->moves.empty())
    return context_.display.tell("No move was made, so there is nothing to review.");
  if (steps() > 0) return show_(*this);
  v1::ClientMessage request;
  request.mutable_get_analysis()->set_match_id(match_page_.id());
  context_.display.tell("Reviewing…", faint);
  context_.client.session().request(std::move(request), [this, id = match_page_.id()](const v1::ServerMessage& reply) {
    if (match_page_.id() != id || !match_page_.match()) return;
    if (reply.analysis().plies_size() != std::ssize(match_page_.match()->moves)) {
      const std::string why =
          reply.has_analysis() ? "the server's review does not fit the match" : error_of(reply).message;
      return context_.display.tell("No review: " + why + ".", alarming);
    }
    analysis_ = reply.analysis();
    show_(*this);
    context_.display.tell("");
  });
}

void ReviewPage::close() {
  analysis_.Clear();
  ply_ = 0;
}

void ReviewPage::press(Key pressed) {
  const size_t last = steps() - 1;
  if (pressed == key::left || pressed == key::home) {
    ply_ = pressed == key::left && ply_ > 0 ? ply_ - 1 : 0;
  } else if (pressed == key::right || pressed == key::end) {
    ply_ = pressed == key::right ? std::min(ply_ + 1, last) : last;
  } else if (pressed == key::enter) {
    go_to_next_mistake();
  } else if (pressed == U't' && can_try_from_here()) {
    try_from_here();
  } else if (pressed == U'+' && match_page_.can_rematch()) {
    match_page_.rematch();
  } else if (pressed == key::escape) {
    show_(match_page_);
  } else {
    match_page_.press_on_words(pressed);
  }
}

void ReviewPage::go_to_next_mistake() {
  for (size_t ahead = 1; ahead <= steps(); ++ahead) {
    if (const size_t ply = (ply_ + ahead) % steps(); analysis_.plies(static_cast<int>(ply)).given_away() > 0) {
      ply_ = ply;
      return;
    }
  }
  context_.display.tell("Neither side made a mistake.");
}

void ReviewPage::try_from_here() {
  const MatchView& match = *match_page_.match();
  const Seat seat = match.seat.value_or(both_seats[ply_ % 2]);
  const std::string& opponent = match.name(other(seat));
  v1::ClientMessage message;
  v1::Challenge& challenge = *message.mutable_challenge();
  challenge.set_opponent(is_house_name(opponent) ? opponent : "house-perfect");
  challenge.set_seat(to_proto(seat));
  challenge.mutable_deal()->set_match_id(match.id);
  challenge.set_opening(spell_moves(match.deal->pile(), std::span(match.moves).first(ply_)));
  *challenge.mutable_time_control() = to_proto(TimeControl());
  context_.actions.offer(std::move(message));
}

std::string ReviewPage::title() const {
  return fmt::format("review of match {} · move {} of {}", match_page_.id(), ply_ + 1, steps());
}

std::vector<KeyLabel> ReviewPage::keys() const {
  std::vector<KeyLabel> labels{{"←→", "step"}, {"Enter", "next mistake"}};
  if (can_try_from_here()) labels.push_back({"t", "try from here"});
  labels.push_back({"Esc", "back"});
  if (match_page_.can_rematch() && context_.challenges.empty()) labels.push_back({"+", "rematch"});
  labels.push_back({"q", "quit"});
  labels.push_back({"↑↓ Tab", "words"});
  return labels;
}

void ReviewPage::draw(Canvas& canvas) {
  Board board = board_of(*match_page_.match());
  board.review = &analysis_;
  board.ply = ply_;
  for (const Seat seat : both_seats) board.sides[seat].clock.clear();
  draw_board(canvas, board, match_page_.words());
}

}  // namespace letterpile::client
