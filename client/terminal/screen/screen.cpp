// The full screen. It listens to the server, decides which page shows, and handles the keys that all pages share.
#include <csignal>
#include <cstdio>

#include "client/terminal/match_text.hpp"
#include "client/terminal/screen/from_server.hpp"
#include "client/terminal/screen/list_page.hpp"
#include "client/terminal/screen/review_page.hpp"
#include "client/terminal/screen/waiting_page.hpp"

namespace letterpile::client {
namespace {

/// The person is warned of the time limit on their first move only if it is at most this.
constexpr Millis worth_a_warning = std::chrono::minutes(10);

class Screen final : private Listener {
 public:
  Screen(Login login, GameHooks hooks)
      : hooks_(std::move(hooks)),
        server_(login.endpoint.address.text()),
        server_flags_(server_flags(login)),
        client_(loop_, std::move(login), *this),
        context_{.loop = loop_,
                 .client = client_,
                 .display = display_,
                 .challenges = challenges_,
                 .hooks = hooks_,
                 .actions = {.quit = [this] { quit(); },
                             .fail = [this](const Error& why) { failed(why); },
                             .leave = [this] { leave_page(); },
                             .offer = [this](Result<v1::ClientMessage> message) { offer(std::move(message)); }},
                 .server = server_} {}

  Result<void> play(MatchPlan plan) {
    context_.tournament_id = plan.tournament;
    started_ = plan.waits();
    if (plan.waits()) challenges_.set_only_from(plan.opponent);
    plan.waits() || plan.tournament != 0 ? open_page(list_) : open_page(waiting_);
    const auto standings = [this](const v1::Tournament& tournament) {
      list_.set_tournament(tournament);
      if (is_finished(tournament)) quit();
    };
    matchmaker_.emplace(client_, std::move(plan), server_flags_,
                        Matchmaker::Callbacks{.notice = [this](const std::string& text) { waiting_.set_text(text); },
                                              .found = [this](MatchId id) { open_match(id); },
                                              .failed = [this](const Error& why) { report_failure(why); },
                                              .standings = standings});
    return run();
  }

  Result<void> watch(MatchId id) {
    context_.watcher = true;
    started_ = id == 0;
    id == 0 ? open_page(list_) : open_match(id);
    if (id != 0) client_.watch(id);
    return run();
  }

 private:
  void connected(const v1::Welcome& welcome) override {
    const auto signalled = [this](int number) {
      signal_ = number;
      quit();
    };
    if (display_.is_open()) {
      display_.tell("Connected again.", {.colour = Colour::good});
    } else if (const auto opened = display_.open([this](Key pressed) { press(pressed); }, signalled); !opened) {
      return failed(opened.error());
    }
    if (matchmaker_) matchmaker_->connected(welcome);
  }

  void interrupted(const Error& why) override {
    challenges_.clear();
    display_.tell(sentence_of(why) + " Reconnecting…", alarming);
  }

  void failed(const Error& why) override {
    if (!exit_) exit_.emplace(fail(why));
    loop_.stop();
  }

  void challenged(const v1::Offer& offer) override {
    const char* reason = match_.playing() ? busy::in_match : context_.tournament_id != 0 ? busy::in_tournament : "";
    if (challenges_.receive(offer, reason)) display_.tell("");
  }

  void challenge_closed(std::uint32_t offer_id) override {
    if (challenges_.remove(offer_id)) display_.tell("That challenge is no longer open.");
  }

  void match_changed(const MatchView& match) override {
    const bool new_to_us = match.seat && context_.own_matches.insert(match.id).second;
    if (matchmaker_) matchmaker_->match_changed(match);
    if (new_to_us && !match_.playing() && started_ && context_.tournament_id == 0 && challenges_.only_from().empty())
      open_match(match.id);
    match.id == match_.id() ? update_match(match) : display_.redraw();
  }

  void your_turn(const MatchView& match, const v1::YourTurn& turn) override {
    const Millis limit(turn.first_move_ms());
    if (match.id != match_.id() || limit == Millis(0) || limit > worth_a_warning || display_.question()) return;
    const std::string limit_text = format_clock(std::chrono::ceil<std::chrono::seconds>(limit));
    display_.tell("Your first move is due within " + limit_text + ".");
  }

  void match_ended(const MatchView& match) override {
    context_.own_matches.erase(match.id);
    if (match.seat || match.id == match_.id()) results_.push_back(summary_of(match));
    if (match.id == match_.id()) {
      update_match(match);
      display_.tell("");
      if (hooks_.always_review && context_.tournament_id == 0) review_.load();
    }
    if (matchmaker_) matchmaker_->match_ended(match);
    display_.redraw();
  }

  void match_lost(MatchId id, const Error& why) override {
    context_.own_matches.erase(id);
    if (id != match_.id()) return;
    match_.close();
    report_failure(why);
  }

  void other_event(const v1::ServerMessage& event) override {
    if (matchmaker_) matchmaker_->other_event(event);
  }

  Result<void> run() {
    loop_.run();
    display_.close();
    for (const v1::MatchSummary& result : results_) hooks_.ended(result);
    if (is_finished(list_.tournament())) fmt::print(stderr, "{}", describe_standings(list_.tournament()));
    if (signal_ != 0) std::raise(signal_);
    return exit_.value_or(Result<void>());
  }

  void quit() {
    if (!exit_) exit_.emplace();
    loop_.stop();
  }

  /// For an offer that led to no match, or a match that was lost: shows the error in the lobby, or ends with it.
  void report_failure(const Error& why) {
    if (!started_ || context_.tournament_id != 0) return failed(why);
    if (!match_.match()) open_page(list_);
    display_.tell(sentence_of(why), alarming);
  }

  void open_page(Page& page) {
    for (Page* each : std::initializer_list<Page*>{&list_, &waiting_, &match_, &review_}) each->close();
    page_ = &page;
    showing_help_ = false;
    page.open();
    display_.tell("");
  }

  void open_match(MatchId id) {
    if (match_.id() == id) return;
    // In a tournament the next match may start before the person has read how the last one ended.
    const std::optional<MatchView>& last = match_.match();
    const bool follows = context_.tournament_id != 0 && last && last->outcome;
    std::string previous = follows ? fmt::format("Match {}: {}", last->id, describe_verdict(*last)) : "";
    open_page(match_);
    match_.start(id, std::move(previous));
    if (const MatchView* match = client_.find(id)) update_match(*match);
  }

  void update_match(const MatchView& match) {
    started_ = true;
    match_.update(match);
    if (!match_.playing()) return;
    if (matchmaker_) matchmaker_->withdraw();
    challenges_.set_only_from("");
    challenges_.decline_all();
  }

  void leave_page() {
    started_ = true;
    if (matchmaker_) matchmaker_->withdraw();
    open_page(list_);
  }

  void choose(const MenuItem& item) {
    switch (item.action) {
      case MenuItem::Action::none:
        return;
      case MenuItem::Action::accept:
        return accept(item.id);
      case MenuItem::Action::resume:
        return open_match(item.id);
      case MenuItem::Action::challenge:
        return offer(hooks_.challenge(item.name, hooks_.seat));
      case MenuItem::Action::seek:
        return offer(hooks_.seek());
      case MenuItem::Action::watch:
        open_match(item.id);
        return client_.watch(item.id);
    }
  }

  void offer(Result<v1::ClientMessage> message) {
    if (!message) return display_.tell(sentence_of(message.error()), alarming);
    open_page(waiting_);
    matchmaker_->make_offer(std::move(*message));
  }

  void accept(std::uint32_t offer_id) {
    started_ = true;
    matchmaker_->withdraw();
    open_page(waiting_);
    challenges_.accept(
        offer_id, [this](const OfferEnd& end) { end.match != 0 ? open_match(end.match) : report_failure(end.why); });
  }

  void press(Key pressed) {
    if (exit_) return;
    const std::optional<Display::Question> question = display_.question();
    display_.tell("");
    if (match_.interrupt_animation(pressed) || std::exchange(showing_help_, false)) return;
    if (pressed == key::help || pressed == U'/') {
      showing_help_ = true;
      return;
    }
    if (question) {
      if (pressed == question->key) question->confirmed();
      return;
    }
    if (page_ == &match_ && match_.claims(pressed)) return match_.press(pressed);
    if (pressed == U'q' || pressed == U'Q') return quit();
    if (pressed == U'+' && !challenges_.empty()) return accept(challenges_.oldest().offer_id());
    if (pressed == U'-' && !challenges_.empty()) return challenges_.decline(challenges_.oldest().offer_id());
    page_->press(pressed);
  }

  void draw(Canvas& canvas) {
    page_->prepare();
    draw_frame(canvas, {page_->title(), client_.session().online(), page_->notice(notice()), keys()},
               [this](Canvas& inside) { showing_help_ ? draw_help(inside) : page_->draw(inside); });
  }

  Span notice() const {
    if (!display_.notice().text.empty()) return display_.notice();
    if (!challenges_.empty())
      return {describe_challenge(challenges_.oldest()), {.colour = Colour::theirs, .bold = true}};
    if (context_.tournament_id != 0 && !match_.playing()) return {"Your next match starts by itself.", faint};
    return {};
  }

  std::vector<KeyLabel> keys() const {
    if (showing_help_) return {{"any key", "back"}};
    if (display_.question()) return {display_.question()->label, {"any other key", "play on"}};
    std::vector<KeyLabel> labels = page_->keys();
    if (!challenges_.empty()) labels.insert(labels.begin(), {{"+", "accept"}, {"-", "decline"}});
    labels.push_back({"/", "help"});
    return labels;
  }

  GameHooks hooks_;
  std::string server_;
  std::string server_flags_;
  Loop loop_;
  Client client_;
  std::optional<Matchmaker> matchmaker_;  ///< Unset for a watcher.
  ChallengeQueue challenges_{client_};
  Display display_{loop_, [this](Canvas& canvas) { draw(canvas); }};  ///< Opened when the server first answers.
  PageContext context_;

  ListPage list_{context_, [this](const MenuItem& item) { choose(item); }};
  WaitingPage waiting_{context_};
  MatchPage match_{context_, [this] { review_.load(); }};
  ReviewPage review_{context_, match_, [this](Page& page) { page_ = &page; }};
  Page* page_ = &list_;
  bool showing_help_ = false;

  /// Whether the person has reached a match or the lobby. Before that, a failure ends the command.
  bool started_ = false;
  std::vector<v1::MatchSummary> results_;
  std::optional<Result<void>> exit_;
  int signal_ = 0;
};

}  // namespace

Result<void> play_on_screen(Login login, MatchPlan plan, GameHooks hooks) {
  return Screen(std::move(login), std::move(hooks)).play(std::move(plan));
}

Result<void> watch_on_screen(Login login, MatchId match, GameHooks hooks) {
  return Screen(std::move(login), std::move(hooks)).watch(match);
}

}  // namespace letterpile::client
