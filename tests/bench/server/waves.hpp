// Full-speed play in waves: everyone joins, plays one match to its end, and leaves. The same loop measures every
// server.
#pragma once

#include <memory>

#include "tests/bench/server/crowd.hpp"

namespace letterpile::bench {

/// A server with the players that suit it.
class Contender {
 public:
  virtual ~Contender() = default;

  virtual const Subject& server() const = 0;
  virtual void join(int matches) = 0;
  /// Plays every match out, and checks its result.
  virtual void play() = 0;
  virtual void leave() = 0;
  /// Of the last `play`, where the players measure it.
  virtual std::optional<Latencies> latencies() { return std::nullopt; }
};

std::unique_ptr<Contender> make_letterpile(Carrier carrier);
std::unique_ptr<Contender> make_relay(bool both_ways);
/// `colyseus` or `boardgame`. It installs their packages the first time.
std::unique_ptr<Contender> make_peer(const std::string& name);

/// Moves for each second of the server's CPU.
struct Rates {
  double playing = 0;
  double with_joining = 0;
};

/// Runs waves of `matches` until the server has used `cpu` in them.
Rates measure_waves(Contender& contender, int matches, Seconds cpu);

/// The growth of a warm server's resident memory when `matches` more are live, for each of them.
double measure_kb_per_match(Contender& contender, int matches);

}  // namespace letterpile::bench
