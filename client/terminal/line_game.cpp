// Playing and watching in plain lines.
#include <cstdio>

#include "base/text.hpp"
#include "client/terminal/game.hpp"
#include "client/terminal/line_input.hpp"
#include "client/terminal/match_text.hpp"

namespace letterpile::client {
namespace {

constexpr size_t words_on_a_board = 40;

constexpr std::string_view rules =
    "Take one of the two letters in brackets. A word scores for a hand that holds all of its letters, and the higher\n"
    "score wins. You can also type";

void say(std::string_view text) { fmt::print(stderr, "{}\n", text); }

MatchView::Instant now() { return std::chrono::steady_clock::now(); }

class LineGame final : private Listener {
 public:
  LineGame(Login login, GameHooks hooks)
      : hooks_(std::move(hooks)), server_flags_(server_flags(login)), client_(loop_, std::move(login), *this) {}

  Result<void> play(MatchPlan plan) {
    tournament_ = plan.tournament;
    matchmaker_.emplace(
        client_, std::move(plan), server_flags_,
        Matchmaker::Callbacks{.notice = [this](const std::string& text) { tell(text); },
                              .ask = [this](const std::string& challenge) { ask_to_accept(challenge); },
                              .found = [this](MatchId id) { open_match(id); },
                              .failed = [this](const Error& why) { failed(why); },
                              .standings = [this](const v1::Tournament& tournament) { show_standings(tournament); }});
    loop_.run();
    return result_;
  }

  Result<void> watch(MatchId id) {
    client_.watch(id_ = id);
    loop_.run();
    return result_;
  }

 private:
  void open_match(MatchId id) {
    input_.cancel();
    id_ = id;
    told_plies_ = std::nullopt;
    shown_ply_ = -1;
    away_ = {};
    if (const MatchView* match = client_.find(id)) show(*match);
  }

  void show_standings(const v1::Tournament& tournament) {
    if (finished_) return;
    if (is_finished(tournament)) {
      fmt::print(stderr, "\n{}", describe_standings(tournament));
      finish();
    } else if (id_ == 0) {
      tell(describe_progress(tournament) + ". Waiting for your next match.");
    }
  }

  /// Shows the reviews that are due, and stops. They come last, because a tournament plays each deal twice and the
  /// server reviews neither game before both have ended.
  void finish() {
    finished_ = true;
    if (to_review_.empty()) return loop_.stop();
    v1::ClientMessage request;
    request.mutable_get_analysis()->set_match_id(to_review_.front().id);
    client_.session().request(std::move(request), [this](const v1::ServerMessage& reply) {
      const MatchView& match = to_review_.front();
      const auto text = reply.has_analysis() ? hooks_.review(match, reply.analysis()) : fail(error_of(reply));
      if (tournament_ != 0) say("\n" + describe_match(match));
      fmt::print(stderr, "\n{}", text ? *text : "No review: " + text.error().message + ".\n");
      to_review_.pop_front();
      finish();
    });
  }

  void other_event(const v1::ServerMessage& event) override {
    if (matchmaker_) matchmaker_->other_event(event);
  }

  void connected(const v1::Welcome& welcome) override {
    if (std::exchange(interrupted_, false)) say("Connected again.");
    if (matchmaker_) matchmaker_->connected(welcome);
  }

  void interrupted(const Error& why) override {
    interrupted_ = true;
    tell(why.message + "; reconnecting...");
    if (matchmaker_) matchmaker_->interrupted();
  }

  void failed(const Error& why) override {
    end_prompt();
    // Once the last match has ended, only its review is lost.
    finished_ ? say(why.message) : void(result_ = fail(why));
    loop_.stop();
  }

  void challenged(const v1::Offer& offer) override { matchmaker_->challenged(offer); }
  void challenge_closed(std::uint32_t offer_id) override { matchmaker_->challenge_closed(offer_id); }

  void match_changed(const MatchView& match) override {
    if (matchmaker_) matchmaker_->match_changed(match);
    if (match.id == id_) show(match);
  }

  void show(const MatchView& match) {
    const bool is_new = !told_plies_;
    print_new_moves(match);
    for (const Seat seat : both_seats) {
      if (std::exchange(away_[seat], match.away[seat]) == match.away[seat] || seat == match.seat) continue;
      tell(match.name(seat) + (match.away[seat] ? " has lost the connection." : " is back."));
    }
    if (match.position.over()) return;
    if (match.my_turn() && std::exchange(shown_ply_, match.position.ply()) != match.position.ply()) {
      say(describe_board(match, words_on_a_board, now()));
      moved_ = false;
    } else if (is_new) {
      say(describe_board(match, words_on_a_board, now()));
    }
    listen();
  }

  void match_ended(const MatchView& match) override {
    if (tournament_ != 0 && match.tournament == tournament_ && match.id != id_) hooks_.ended(summary_of(match));
    if (match.id == id_) end_match(match);
    if (matchmaker_) matchmaker_->match_ended(match);
  }

  void end_match(const MatchView& match) {
    print_new_moves(match);
    tell(describe_ending(match));
    input_.cancel();
    hooks_.ended(summary_of(match));
    if (hooks_.always_review) to_review_.push_back(match);
    if (tournament_ != 0) return say("");
    if (hooks_.always_review || !match.seat || match.moves.empty() || !input_.is_terminal()) return finish();
    finished_ = true;
    ask_yes_or_no("Review the game?", [this, match](bool yes) {
      if (yes) to_review_.push_back(match);
      finish();
    });
  }

  /// Prints the moves made since the last call. The first call prints the match's terms.
  void print_new_moves(const MatchView& match) {
    if (!told_plies_) {
      tell(describe_match(match));
      if (match.seat && !match.outcome && !std::exchange(told_rules_, true))
        say(fmt::format("{} {}", rules, commands(match)));
      told_plies_ = match.outcome ? 0 : match.moves.size();
    }
    for (size_t& ply = *told_plies_; ply < match.moves.size(); ++ply) tell(describe_move(match, ply));
  }

  static std::string commands(const MatchView& match) {
    return fmt::format("{}'words', 'resign' or 'quit'.", match.hints ? "'hint', " : "");
  }

  /// A pipe is read only for a move that is due; a person may also resign while the opponent thinks.
  void listen() {
    const MatchView* match = client_.find(id_);
    if (match == nullptr || !match->seat) return;
    const bool due = match->my_turn() && !moved_;
    if (!due && !input_.is_terminal()) return;
    if (due && !prompted_) prompt(fmt::format("Take {}: ", match->deal->pile().spell(match->position.offer(), " or ")));
    input_.read([this](const std::optional<std::string>& line) {
      answered(line.value_or(""));
      line ? handle_line(*client_.find(id_), *line) : leave("the input ended");
    });
  }

  void handle_line(const MatchView& match, const std::string& line) {
    const std::string command = fold_case(line).value_or("");
    const int letter = match.deal->pile().find(line).value_or(-1);
    if (command == "quit") return leave("you stopped playing");
    if (command == "resign") return client_.resign(id_);
    if (command == "hint" || command == "?") return hint();
    if (command == "words") {
      say(describe_board(match, SIZE_MAX, now()));
    } else if (!match.my_turn() || moved_) {
      if (!line.empty())
        say(fmt::format("Wait for {} to move, or type {}", match.name(other(*match.seat)), commands(match)));
    } else if (match.position.can_take(letter)) {
      moved_ = true;
      client_.move(match, letter);
    } else if (!line.empty()) {
      say(fmt::format("{} is not on offer. Type a letter in brackets, or {}", quote(line), commands(match)));
    }
    listen();
  }

  void leave(std::string_view why) {
    failed({fmt::format("{} before the end of match {}{}", why, id_,
                        hooks_.shared ? "; run the same command to go back to it" : "")});
  }

  void hint() {
    v1::ClientMessage request;
    request.mutable_get_hint()->set_match_id(id_);
    client_.session().request(std::move(request), [this](const v1::ServerMessage& reply) {
      tell(reply.has_hint() ? describe_hint(reply.hint()) : "No hint: " + error_of(reply).message + ".");
      listen();
    });
  }

  void ask_to_accept(const std::string& challenge) {
    tell(challenge);
    if (!input_.is_terminal()) return matchmaker_->answer(true);
    ask_yes_or_no("Accept?", [this](bool yes) {
      if (matchmaker_->asking()) matchmaker_->answer(yes);
    });
  }

  void ask_yes_or_no(std::string_view question, std::function<void(bool)> answer) {
    prompt(fmt::format("{} [Y/n] ", question));
    input_.read([this, answer = std::move(answer)](const std::optional<std::string>& line) {
      answered(line.value_or(""));
      answer(line && (line->empty() || line->starts_with('y') || line->starts_with('Y')));
    });
  }

  void prompt(std::string_view text) {
    end_prompt();
    fmt::print(stderr, "{}", text);
    prompted_ = true;
  }

  /// A terminal has echoed the line; for a pipe we do, so that the transcript reads the same.
  void answered(const std::string& line) {
    if (std::exchange(prompted_, false) && !input_.is_terminal()) say(clip(line, 40));
  }

  void end_prompt() {
    if (std::exchange(prompted_, false)) say("");
  }

  /// Says something that may come while a prompt waits.
  void tell(std::string_view text) {
    end_prompt();
    say(text);
  }

  GameHooks hooks_;
  std::string server_flags_;
  Loop loop_;
  LineInput input_{loop_};
  Client client_;
  std::optional<Matchmaker> matchmaker_;
  MatchId id_ = 0;
  std::optional<size_t> told_plies_;
  int shown_ply_ = -1;
  BySeat<bool> away_;
  bool moved_ = false;  ///< Our move for `shown_ply_` is on its way.
  bool prompted_ = false;
  bool told_rules_ = false;
  bool interrupted_ = false;
  std::uint32_t tournament_ = 0;
  std::deque<MatchView> to_review_;
  bool finished_ = false;  ///< No match is left to play.
  Result<void> result_;
};

}  // namespace

Result<void> play_in_lines(Login login, MatchPlan plan, GameHooks hooks) {
  return LineGame(std::move(login), std::move(hooks)).play(std::move(plan));
}

Result<void> watch_in_lines(Login login, MatchId match, GameHooks hooks) {
  return LineGame(std::move(login), std::move(hooks)).watch(match);
}

}  // namespace letterpile::client
