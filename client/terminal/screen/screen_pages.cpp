// What each page of the full screen shows.
#include "client/terminal/screen/screen.hpp"

namespace letterpile::client {
namespace {

/// How often a running clock is drawn: in seconds, and in tenths.
constexpr Millis slow_tick{250};
constexpr Millis fast_tick{100};

}  // namespace

void Screen::redraw() {
  next_draw_ = loop_.after(Millis(0), [this] { draw(); });
}

void Screen::draw() {
  if (!terminal_) return;
  if (page_ == Page::standings) menu_.replace(standings_items(tournament_, you()));
  if (page_ == Page::lobby && lobby_.ByteSizeLong() > 0) {
    LobbyFacts facts{.lobby = lobby_, .challenges = challenges_, .you = you(), .shared = hooks_.shared};
    for (const MatchId id : own_matches_) {
      if (const MatchView* match = client_.find(id); match != nullptr && match->seat)
        facts.own_matches.push_back(match);
    }
    menu_.replace(lobby_items(facts));
  }
  Canvas canvas = terminal_->canvas();
  draw_frame(canvas, {title(), client_.session().online(), notice(), keys()},
             [this](Canvas& page) { draw_page(page); });
  terminal_->show(canvas);
  if (const auto& match = table_.match; match && !match->outcome && match->time_control.timed()) {
    const bool hurried = board().sides[match->position.to_move()].hurried;
    next_draw_ = loop_.after(hurried ? fast_tick : slow_tick, [this] { draw(); });
  }
}

void Screen::draw_page(Canvas& canvas) {
  if (helping_) return draw_help(canvas);
  if (table_.match) return draw_board(canvas, board(), table_.words);
  const int top = canvas.height() > 12 ? 1 : 0;
  std::string text = page_ == Page::match ? "Fetching the match…" : waiting_for_.empty() ? "Dealing…" : waiting_for_;
  if (page_ == Page::lobby || page_ == Page::standings) {
    if (menu_.chosen() != nullptr) return menu_.draw(canvas, top);
    text = matchmaker_ ? "" : "Nobody is playing just now. Matches appear here as they begin.";
  }
  // A command to pass on gets a line of its own.
  const size_t command = std::min(text.find(" letterpile "), text.size());
  const int below = canvas.put_wrapped(0, top, {{text.substr(0, command), {}}}, canvas.height());
  canvas.put_wrapped(0, below + top, {{text.substr(command), strong}}, canvas.height());
}

Board Screen::board() const {
  Board shown = board_of(*table_.match);
  shown.pointed = table_.pointed;
  shown.hint = table_.hint;
  if (page_ == Page::review) {
    shown.review = &table_.review;
    shown.ply = table_.review_ply;
    for (const Seat seat : both_seats) shown.sides[seat].clock.clear();
  } else if (table_.sent) {
    shown.moves.push_back(*table_.sent);
  } else if (table_.reveal) {
    --shown.ply;
  }
  return shown;
}

std::string Screen::title() const {
  if (page_ == Page::review)
    return fmt::format("review of match {} · move {} of {}", table_.id, table_.review_ply + 1, table_.review.size());
  if (table_.match) return (table_.match->seat ? "" : "watching ") + title_of(*table_.match);
  const std::string place = tournament_id_ != 0 ? fmt::format("tournament {}", tournament_id_) : "lobby";
  return fmt::format("{}{}{}", place, you().empty() ? "" : " · " + you(), hooks_.shared ? " · " + server_ : "");
}

Span Screen::notice() const {
  if (playing() && table_.match->moves.size() < 2 && !table_.previous.empty() && confirming_ == 0) {
    return {table_.previous + " " + notice_.text, strong};
  }
  if (!notice_.text.empty()) return notice_;
  if (!challenges_.empty()) {
    const v1::Offer& offer = challenges_.front();
    return {fmt::format("{} challenges you ({}).", offer.from().name(), describe_terms(offer)),
            {.ink = Ink::theirs, .bold = true}};
  }
  if (tournament_id_ != 0 && !playing()) return {"Your next match starts by itself.", faint};
  if (page_ == Page::lobby && !only_challenger_.empty())
    return {"Waiting for a challenge from " + only_challenger_ + ".", faint};
  return {};
}

std::vector<KeyLabel> Screen::keys() const {
  if (helping_) return {{"any key", "back"}};
  if (confirming_ != 0)
    return {confirming_ == U'!' ? KeyLabel{"!", "resign"} : KeyLabel{"Esc", "quit"}, {"any other key", "play on"}};
  std::vector<KeyLabel> labels;
  const auto add = [&labels](bool applies, const char* name, const char* action) {
    if (applies) labels.push_back({name, action});
  };
  const bool list = page_ == Page::lobby || page_ == Page::standings;
  const bool board_page = page_ == Page::match && table_.match;
  const bool challenge = !challenges_.empty();
  add(challenge, "+", "accept");
  add(challenge, "-", "decline");
  add(playing() && !table_.pointed, "letter", "takes it");
  add(playing() && table_.pointed, "Enter", "takes it");
  add(playing(), "←→", "point");
  add(playing() && table_.match->hints, "?", "hint");
  add(playing(), "!", "resign");
  add(playing(), "Esc", "quit");
  add(list, "↑↓", "move");
  add(page_ == Page::lobby, "Enter", "choose");
  add(page_ == Page::waiting, "Esc", "cancel");
  add(page_ == Page::review, "←→", "step");
  add(page_ == Page::review, "Enter", "next mistake");
  add(page_ == Page::review && matchmaker_ && tournament_id_ == 0, "t", "try from here");
  add(page_ == Page::review, "Esc", "back");
  add(board_page && table_.match->outcome, "Enter", "review");
  add(can_rematch() && !challenge, "+", "rematch");
  add(page_ == Page::match && !playing(), "Esc", tournament_id_ != 0 ? "standings" : "lobby");
  add(!playing() && !letter_on_offer(U'q'), "q", "quit");
  add(table_.match.has_value(), "↑↓ Tab", "words");
  add(true, "/", "help");
  return labels;
}

}  // namespace letterpile::client
