#include "client/terminal/screen/page.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace letterpile::client {

std::string Page::title() const {
  const std::string& you = context_.you();
  return fmt::format("{}{}{}",
                     context_.tournament_id != 0 ? fmt::format("tournament {}", context_.tournament_id) : "lobby",
                     you.empty() ? "" : " · " + you, context_.hooks.shared ? " · " + context_.server : "");
}

int Page::rows_moved_by(Key pressed, int page) {
  constexpr int to_the_end = 1 << 24;  // More rows than any list has.
  if (pressed == key::up || pressed == key::down) return pressed == key::up ? -1 : 1;
  if (pressed == key::page_up || pressed == key::page_down) return pressed == key::page_up ? -page : page;
  return pressed == key::home ? -to_the_end : pressed == key::end ? to_the_end : 0;
}

void Page::draw_message(Canvas& canvas, const std::string& text) {
  // A command for the person to copy gets a line of its own.
  const size_t command = std::min(text.find(" letterpile "), text.size());
  const int top = top_row(canvas);
  const int below = canvas.put_wrapped(0, top, {{text.substr(0, command), {}}}, canvas.height());
  canvas.put_wrapped(0, below + top, {{text.substr(command), strong}}, canvas.height());
}

}  // namespace letterpile::client
