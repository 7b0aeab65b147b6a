#include "client/terminal/screen/match_page.hpp"

#include "base/text.hpp"
#include "client/terminal/screen/from_server.hpp"
#include "proto/convert.hpp"

namespace letterpile::client {
namespace {

/// How long the opponent's tile is shown being taken, unless our own clock is below `too_short_to_wait`.
constexpr Millis animation_time{450};
constexpr Millis too_short_to_wait = std::chrono::seconds(30);

/// How often a running clock is drawn: while it shows seconds, and while it shows tenths.
constexpr Millis slow_tick{250};
constexpr Millis fast_tick{100};

}  // namespace

void MatchPage::start(MatchId id, std::string previous) {
  state_.id = id;
  state_.previous = std::move(previous);
}

void MatchPage::close() {
  const bool watched = id() != 0 && !context_.own_matches.contains(id());
  if (watched && context_.client.find(id()) != nullptr) context_.client.unwatch(id());
  state_ = {};
}

void MatchPage::update(const MatchView& match) {
  const bool moved = state_.match && state_.match->moves.size() != match.moves.size();
  if (moved || match.outcome) {
    state_.pointed = std::nullopt;
    state_.hint = std::nullopt;
    state_.animation = nullptr;
    context_.display.clear_notice();
  }
  const bool in_a_hurry = match.seat && match.time_control.timed() && match.clocks[*match.seat] < too_short_to_wait;
  if (moved && !match.outcome && !match.moves.empty() && match.seat != other(match.position.to_move()) && !in_a_hurry) {
    state_.animation = context_.loop.after(animation_time, [this] {
      state_.animation = nullptr;
      context_.display.redraw();
    });
  }
  state_.sent = std::nullopt;
  state_.match = match;
  context_.display.redraw();
}

bool MatchPage::letter_on_offer(Key pressed) const {
  if (!state_.match || !state_.match->seat || pressed >= key::left) return false;
  return state_.match->position.can_take(state_.match->deal->pile().find(pressed).value_or(-1));
}

bool MatchPage::interrupt_animation(Key pressed) {
  // These keys pick a tile by its place, and the person has not yet seen which tiles are now on offer.
  return std::exchange(state_.animation, nullptr) && (pressed == U'[' || pressed == U']' || pressed == key::enter);
}

void MatchPage::press(Key pressed) {
  if (playing()) return press_in_play(pressed);
  // A move that is typed just after the match has ended on time must not run a command.
  if (letter_on_offer(pressed)) return;
  if (pressed == U'+' && can_rematch()) return rematch();
  if (pressed == key::escape) return context_.actions.leave();
  if (pressed == key::enter && state_.match && state_.match->outcome) return review_();
  press_on_words(pressed);
}

bool MatchPage::press_on_words(Key pressed) {
  const int rows = rows_moved_by(pressed, state_.words.page());
  state_.words.scroll(rows);
  if (pressed == key::tab) state_.words.switch_order();
  return rows != 0 || pressed == key::tab;
}

void MatchPage::press_in_play(Key pressed) {
  const MatchView& match = *state_.match;
  Display& display = context_.display;
  if (pressed == U'!') return ask_to_resign();
  if (pressed == key::escape) return ask_to_quit();
  if (pressed == U'?' && !match.hints) return display.tell("Hints are for unrated games against a house bot.");
  if (press_on_words(pressed) || state_.sent || match.position.over()) return;
  if (!match.my_turn()) return display.tell(fmt::format("Wait for {} to move.", match.name(other(*match.seat))));

  const int left = match.position.first_choice();
  const int right = match.position.second_choice();
  if (letter_on_offer(pressed)) return take(*match.deal->pile().find(pressed));
  if (pressed == U'[' || pressed == U']') return take(pressed == U'[' ? left : right);
  if (pressed == U'?') return request_hint();
  if (pressed == key::left || pressed == key::right) {
    state_.pointed = pressed == key::left ? left : right;
  } else if (pressed == key::enter) {
    if (state_.pointed || left == right) return take(state_.pointed.value_or(left));
    display.tell("First point at a tile with ← or →.");
  } else if (pressed < key::left && is_letter(pressed)) {
    display.tell(fmt::format("{} is not on offer. Esc quits.", quote(encode_utf8(pressed))));
  }
}

void MatchPage::ask_to_resign() {
  context_.display.ask("Resign this match?", {U'!', {"!", "resign"}, [this] { context_.client.resign(id()); }});
}

void MatchPage::ask_to_quit() {
  const bool shared = context_.hooks.shared;
  const auto quit = [this, shared] {
    context_.actions.fail({fmt::format("you stopped playing before the end of match {}{}", id(),
                                       shared ? "; run the same command to go back to it" : "")});
  };
  context_.display.ask(shared ? "Quit? The match goes on, and you can come back to it." : "Quit, and drop this match?",
                       {key::escape, {"Esc", "quit"}, quit});
}

void MatchPage::take(int letter) {
  state_.sent = letter;
  context_.client.move(*state_.match, letter);
}

void MatchPage::request_hint() {
  v1::ClientMessage request;
  request.mutable_get_hint()->set_match_id(id());
  context_.display.tell("Thinking…", faint);
  context_.client.session().request(
      std::move(request), [this, asked = id(), ply = state_.match->moves.size()](const v1::ServerMessage& reply) {
        if (!playing() || id() != asked || state_.match->moves.size() != ply) return;
        if (!reply.has_hint()) return context_.display.tell("No hint: " + error_of(reply).message + ".", alarming);
        state_.hint = values_of(reply.hint().options(), reply.hint().exact());
        context_.display.clear_notice();
        context_.display.redraw();
      });
}

bool MatchPage::can_rematch() const {
  return state_.match && state_.match->outcome && state_.match->seat && context_.tournament_id == 0;
}

void MatchPage::rematch() {
  const MatchView& match = *state_.match;
  auto message = context_.hooks.challenge(match.name(other(*match.seat)), other(*match.seat));
  if (message) {
    // The terms are those of the last match, which the opponent may have chosen.
    v1::Challenge& challenge = *message->mutable_challenge();
    const v1::DealSpec spec = challenge.deal().spec();
    *challenge.mutable_time_control() = to_proto(match.time_control);
    challenge.set_rated(match.rated && challenge.deal().has_spec() && !spec.has_seed());
    if (challenge.rated()) challenge.clear_seat();
    if (challenge.deal().has_spec() && spec.letters() == 0 && spec.kind() == v1::DEAL_KIND_UNSPECIFIED) {
      challenge.mutable_deal()->mutable_spec()->set_letters(static_cast<std::uint32_t>(match.deal->pile().size()));
    }
  }
  context_.actions.offer(std::move(message));
}

std::string MatchPage::title() const {
  return state_.match ? (state_.match->seat ? "" : "watching ") + title_of(*state_.match) : Page::title();
}

Span MatchPage::notice(Span general) const {
  if (!playing() || state_.match->moves.size() >= 2 || context_.display.question()) return general;
  const std::string& news = state_.previous.empty() ? state_.match->rating_note : state_.previous;
  return news.empty() ? general : Span{news + " " + general.text, strong};
}

std::vector<KeyLabel> MatchPage::keys() const {
  std::vector<KeyLabel> labels;
  if (playing()) {
    labels = {{state_.pointed ? "Enter" : "letter", "takes it"}, {"←→", "point"}};
    if (state_.match->hints) labels.push_back({"?", "hint"});
    labels.push_back({"!", "resign"});
    labels.push_back({"Esc", "quit"});
  } else {
    if (state_.match && state_.match->outcome) labels.push_back({"Enter", "review"});
    if (can_rematch() && context_.challenges.empty()) labels.push_back({"+", "rematch"});
    labels.push_back({"Esc", context_.tournament_id != 0 ? "standings" : "lobby"});
    if (!letter_on_offer(U'q')) labels.push_back({"q", "quit"});
  }
  if (state_.match) labels.push_back({"↑↓ Tab", "words"});
  return labels;
}

void MatchPage::draw(Canvas& canvas) {
  if (!state_.match) return draw_message(canvas, "Fetching the match…");
  const MatchView& match = *state_.match;
  Board board = board_of(match);
  board.pointed = state_.pointed;
  board.hint = state_.hint;
  if (state_.sent) {
    board.moves.push_back(*state_.sent);
  } else if (state_.animation) {
    --board.ply;
  }
  draw_board(canvas, board, state_.words);
  if (!match.outcome && match.time_control.timed())
    context_.display.redraw(board.sides[match.position.to_move()].hurried ? fast_tick : slow_tick);
}

}  // namespace letterpile::client
