// A match on the full screen: live, ended or under review.
#pragma once

#include <memory>
#include <optional>

#include "client/terminal/layout/canvas.hpp"
#include "game/deal.hpp"
#include "letterpile/v1/review.pb.h"

namespace letterpile::client {

/// The engine's opinion of the left and the right tile: the mover's final margin after each.
struct TileValues {
  std::array<Score, 2> values{};
  bool exact = true;

  /// 0 for the left tile, which also wins a tie, and 1 for the right.
  size_t better() const { return values[1] > values[0] ? 1 : 0; }
};

TileValues values_of(const google::protobuf::RepeatedPtrField<v1::Option>& options, bool exact);
inline TileValues values_of(const v1::PlyReview& ply) { return values_of(ply.options(), ply.exact()); }

struct Board {
  struct Side {
    std::string name;
    std::string rating;  ///< Empty in an unrated match.
    std::string clock;   ///< Empty in an untimed one.
    bool hurried = false;
    bool away = false;
  };

  /// Before `moves[ply]`.
  Position position() const;
  /// Of a review: the move that shows.
  const v1::PlyReview& reviewed() const { return review->plies(static_cast<int>(ply)); }
  bool is_losing(size_t move) const { return review->has_losing_ply() && review->losing_ply() == move; }
  /// The name of a seat, or `You`.
  std::string subject(Seat of) const { return of == seat ? "You" : sides[of].name; }
  Colour colour(Seat of) const { return of == seat.value_or(Seat::first) ? Colour::mine : Colour::theirs; }

  std::shared_ptr<const Deal> deal;
  std::vector<int> moves;
  /// How many of the moves the tiles and hands show. If there is a next one, its tile is marked as being taken.
  size_t ply = 0;
  BySeat<Side> sides;
  std::optional<Seat> seat;  ///< Ours, unless we only watch.
  std::string verdict;       ///< Empty while the match is live.
  std::optional<int> pointed;
  std::optional<TileValues> hint;
  const v1::Analysis* review = nullptr;  ///< It has a ply for each move.
};

/// How the letters of a pile are written. One that the terminal cannot show is `#` and its place in the pile.
class Labels {
 public:
  Labels(const Pile& pile, const Canvas& canvas);

  const std::string& operator[](int letter) const { return labels_[static_cast<size_t>(letter)]; }
  std::string spell(LetterSet letters, std::string_view separator = "") const;
  /// The columns of the widest.
  int width() const { return width_; }

 private:
  std::vector<std::string> labels_;
  int width_ = 1;
};

class WordPanel;

void draw_board(Canvas& canvas, const Board& board, WordPanel& words);

}  // namespace letterpile::client
