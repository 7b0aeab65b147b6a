// A deal in the one form in which the server sends and stores it.
#pragma once

#include <memory>
#include <string>

#include "game/deal.hpp"

namespace letterpile::server {

/// Every word can be spelled, and is written in the pile's own code points.
struct HostedDeal {
  /// Up to these sizes a dictionary travels inside each match.
  static constexpr size_t inline_words = 500;
  static constexpr size_t inline_bytes = 16 << 10;
  /// Of a word's letters, and of its spelling. It bounds every message that lists words.
  static constexpr size_t max_word_bytes = 200;

  Deal deal;
  /// The name of a large dictionary; empty for a small one.
  std::string hash;
};

using SharedDeal = std::shared_ptr<const HostedDeal>;

/// Takes time in proportion to the dictionary, so it belongs off the I/O thread.
Result<SharedDeal> host_deal(const Deal& deal);

}  // namespace letterpile::server
