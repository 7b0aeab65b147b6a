// What each page of the full screen provides, and what the pages share.
#pragma once

#include <set>

#include "client/terminal/game.hpp"
#include "client/terminal/screen/display.hpp"

namespace letterpile::client {

/// Owned by the screen. Through `actions` a page leads to another, without knowing it.
struct PageContext {
  struct Actions {
    std::function<void()> quit;
    /// Ends the program with an error.
    std::function<void(const Error&)> fail;
    /// Withdraws our offer, and goes back to the lobby or the standings.
    std::function<void()> leave;
    /// Makes a Challenge or a Seek, and waits for its match.
    std::function<void(Result<v1::ClientMessage>)> offer;
  };

  /// Empty for a watcher.
  const std::string& you() const { return client.session().welcome().you().name(); }

  Loop& loop;
  Client& client;
  Display& display;
  const ChallengeQueue& challenges;
  const GameHooks& hooks;
  Actions actions;
  const std::string& server;
  bool watcher = false;
  std::uint32_t tournament_id = 0;  ///< 0 outside a tournament.
  std::set<MatchId> own_matches;    ///< The live ones.
};

/// A page lives as long as the screen, so its callbacks may run when it no longer shows.
class Page {
 public:
  explicit Page(PageContext& context) : context_(context) {}
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  virtual ~Page() = default;

  virtual void open() {}
  /// Called on every page, shown or not, before one is opened.
  virtual void close() {}

  /// Gets the keys that the screen itself has no use for.
  virtual void press(Key pressed) = 0;

  /// Called before each drawing, even if the help covers the page.
  virtual void prepare() {}
  /// By default, the lobby or the tournament, the player and the server.
  virtual std::string title() const;
  /// The notice to show, given the one that any page would show.
  virtual Span notice(Span general) const { return general; }
  virtual std::vector<KeyLabel> keys() const = 0;
  virtual void draw(Canvas& canvas) = 0;

 protected:
  /// How far a key scrolls a list that shows `page` rows; 0 for any other key.
  static int rows_moved_by(Key pressed, int page);
  static int top_row(const Canvas& canvas) { return canvas.height() > 12 ? 1 : 0; }
  /// For a page that has only a sentence to show.
  static void draw_message(Canvas& canvas, const std::string& text);

  PageContext& context_;
};

}  // namespace letterpile::client
