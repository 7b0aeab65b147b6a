// Lines from standard input, read on the loop and only when they are wanted.
#pragma once

#include <optional>
#include <string>

#include "client/loop.hpp"

namespace letterpile::client {

class LineInput {
 public:
  /// A line without the spaces round it, or nothing at the end of the input.
  using OnLine = std::function<void(const std::optional<std::string>&)>;

  explicit LineInput(Loop& loop) : loop_(loop) {}

  /// Calls `on_line` once, later. It replaces an earlier request.
  void read(OnLine on_line);
  void cancel() { pending_ = nullptr; }
  bool is_terminal() const;

 private:
  void fill(OnLine on_line);
  std::optional<std::string> take_line();

  Loop& loop_;
  std::string buffer_;
  bool ended_ = false;
  Pending pending_;
};

}  // namespace letterpile::client
