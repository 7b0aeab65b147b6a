// The page that steps through the match page's finished match, with the engine's opinion of each move.
#pragma once

#include "client/terminal/screen/match_page.hpp"

namespace letterpile::client {

class ReviewPage final : public Page {
 public:
  /// `show` puts this page or the match page on the screen, and closes neither.
  ReviewPage(PageContext& context, MatchPage& match_page, std::function<void(Page&)> show)
      : Page(context), match_page_(match_page), show_(std::move(show)) {}

  /// Shows the page once it has the server's analysis, or says why there is none.
  void load();

  void close() override;
  void press(Key pressed) override;
  std::string title() const override;
  std::vector<KeyLabel> keys() const override;
  void draw(Canvas& canvas) override;

 private:
  size_t steps() const { return static_cast<size_t>(analysis_.plies_size()); }
  void go_to_next_mistake();
  bool can_try_from_here() const { return !context_.watcher && context_.tournament_id == 0; }
  /// Challenges a house bot to play on from the position that shows.
  void try_from_here();

  MatchPage& match_page_;
  std::function<void(Page&)> show_;
  v1::Analysis analysis_;
  size_t ply_ = 0;
};

}  // namespace letterpile::client
