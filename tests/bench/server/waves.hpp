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
  /// Plays every match out, and checks its result. Gives the number of moves.
  virtual std::uint64_t play() = 0;
  virtual void leave() = 0;
  /// Of the last `play`, where the players measure it.
  virtual std::optional<Latencies> latencies() { return std::nullopt; }
};

/// A contender that holds matches, as a relay does not.
class MatchServer : public Contender {
 public:
  /// Plays every match until it has had this many moves, and no further. The matches cannot be played on.
  virtual void play_to(int plies) = 0;
};

enum class Deals { brought, sought };

std::unique_ptr<MatchServer> make_letterpile(Carrier carrier, Deals deals = Deals::brought,
                                             const std::string& program = test::executable());
std::unique_ptr<Contender> make_relay(bool both_ways);
/// `colyseus` or `boardgame`. It installs their packages the first time.
std::unique_ptr<MatchServer> make_peer(const std::string& name);

/// Moves for each second of the server's CPU.
struct Rates {
  double playing = 0;
  double with_joining = 0;
};

/// Runs waves of `matches` until the server has used `cpu` in them.
Rates measure_waves(Contender& contender, int matches, Seconds cpu);

/// The growth of a warm server's resident memory when more matches are live, in kB for each of them.
struct Footprint {
  double begun = 0;
  double half_played = 0;
};

Footprint measure_footprint(MatchServer& contender, int matches);

}  // namespace letterpile::bench
