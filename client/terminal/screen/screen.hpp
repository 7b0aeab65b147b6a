// The state of the full screen. screen_game.cpp follows the server, screen_keys.cpp obeys the keys, and
// screen_pages.cpp draws.
#pragma once

#include <set>

#include "client/terminal/layout/frame.hpp"
#include "client/terminal/layout/word_panel.hpp"
#include "client/terminal/screen/from_server.hpp"
#include "client/terminal/screen/screen_game.hpp"
#include "client/terminal/screen/terminal.hpp"

namespace letterpile::client {

class Screen final : private Listener {
 public:
  Screen(Login login, ScreenGameHooks hooks);

  Result<void> play(MatchPlan plan);
  Result<void> watch(MatchId id);

 private:
  enum class Page : std::uint8_t { lobby, waiting, standings, match, review };

  /// The match on the screen, and what the person has done with it.
  struct Table {
    MatchId id = 0;
    std::optional<MatchView> match;  ///< Unset until its snapshot has come.
    WordPanel words;
    std::optional<int> pointed;
    std::optional<int> sent;  ///< Our move, while it is on its way.
    std::optional<TileValues> hint;
    Pending reveal;  ///< Set for the moment in which the opponent's last move is shown being made.
    std::vector<ReviewStep> review;
    size_t review_ply = 0;
    std::string previous;  ///< How the tournament match before it ended, told until both have moved.
  };

  // screen_game.cpp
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
  void open_match(MatchId id);
  void open_page(Page page);
  void update_table(const MatchView& match);
  void setback(const Error& why);
  void refresh_list();
  void tell(std::string text, Style style = strong);
  bool playing() const { return page_ == Page::match && table_.match && table_.match->seat && !table_.match->outcome; }
  const std::string& you() const { return client_.session().welcome().you().name(); }

  // screen_keys.cpp
  void press(Key pressed);
  void press_in_list(Key pressed);
  void press_in_play(Key pressed, Key confirming);
  void press_in_review(Key pressed);
  bool press_on_words(Key pressed);
  bool letter_on_offer(Key pressed) const;
  void choose(const MenuItem& item);
  void offer(Result<v1::ClientMessage> message);
  void accept(std::uint32_t offer_id);
  void decline(std::uint32_t offer_id);
  void take(int letter);
  void ask_hint();
  void open_review();
  bool can_rematch() const;
  void rematch();
  void try_again();

  // screen_pages.cpp
  void redraw();
  void draw();
  void draw_page(Canvas& canvas);
  Board board() const;
  std::string title() const;
  Span notice() const;
  std::vector<KeyLabel> keys() const;

  ScreenGameHooks hooks_;
  std::string server_;
  std::string server_flags_;
  Loop loop_;
  Client client_;
  std::optional<Matchmaker> matchmaker_;  ///< Unset for a watcher.
  std::unique_ptr<Terminal> terminal_;    ///< Unset until the server has first answered.
  Pending next_draw_;
  Pending next_refresh_;

  Page page_ = Page::lobby;
  bool helping_ = false;
  Key confirming_ = 0;  ///< The key that must be pressed again.
  Span notice_;
  std::string waiting_for_;
  Table table_;
  Menu menu_;
  v1::Lobby lobby_;
  std::vector<v1::Offer> challenges_;
  std::string only_challenger_;
  std::set<MatchId> own_matches_;
  std::uint32_t tournament_id_ = 0;
  v1::Tournament tournament_;

  /// Until the person has a match or the lobby, a setback is the failure of their command.
  bool under_way_ = false;
  std::vector<v1::MatchSummary> results_;
  std::optional<Result<void>> exit_;
  int signal_ = 0;
};

}  // namespace letterpile::client
