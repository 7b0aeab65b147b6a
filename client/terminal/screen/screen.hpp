// The full screen. It listens to the server, decides which page shows, and handles the keys that all pages share.
#pragma once

#include "client/terminal/screen/list_page.hpp"
#include "client/terminal/screen/review_page.hpp"
#include "client/terminal/screen/waiting_page.hpp"

namespace letterpile::client {

class Screen final : private Listener {
 public:
  Screen(Login login, GameHooks hooks);

  Result<void> play(MatchPlan plan);
  Result<void> watch(MatchId id);

 private:
  void connected(const v1::Welcome& welcome) override;
  void interrupted(const Error& why) override;
  void failed(const Error& why) override;
  void challenged(const v1::Offer& offer) override;
  void challenge_closed(std::uint32_t offer_id) override;
  void match_changed(const MatchView& match) override;
  void your_turn(const MatchView& match, const v1::YourTurn& turn) override;
  void match_ended(const MatchView& match) override;
  void match_lost(MatchId id, const Error& why) override;
  void other_event(const v1::ServerMessage& event) override;

  Result<void> run();
  void quit();
  /// For an offer that led to no match, or a match that was lost: shows the error in the lobby, or ends with it.
  void report_failure(const Error& why);

  void open_page(Page& page);
  void open_match(MatchId id);
  void update_match(const MatchView& match);
  void leave_page();
  void choose(const MenuItem& item);
  void offer(Result<v1::ClientMessage> message);
  void accept(std::uint32_t offer_id);

  void press(Key pressed);
  void draw(Canvas& canvas);
  Span notice() const;
  std::vector<KeyLabel> keys() const;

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

}  // namespace letterpile::client
