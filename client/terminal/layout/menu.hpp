// A list under headings, with a cursor: the lobby, and a tournament's standings.
#pragma once

#include "client/terminal/layout/canvas.hpp"

namespace letterpile::client {

struct MenuItem {
  enum class Action : std::uint8_t { none, resume, challenge, seek, accept, watch };

  std::string heading;
  std::string label;
  std::string detail;
  Action action = Action::none;
  std::string name;      ///< Whom to challenge; empty for an invitation.
  std::uint32_t id = 0;  ///< The offer or the match.
};

class Menu {
 public:
  /// The cursor stays on its item if that is still listed.
  void replace(std::vector<MenuItem> items);
  void move(int steps);
  /// Null if the list is empty.
  const MenuItem* chosen() const { return items_.empty() ? nullptr : &items_[cursor_]; }

  /// Draws from row `top` down, scrolled so that the cursor shows.
  void draw(Canvas& canvas, int top);

 private:
  std::vector<MenuItem> items_;
  size_t cursor_ = 0;
  int scrolled_ = 0;
};

}  // namespace letterpile::client
