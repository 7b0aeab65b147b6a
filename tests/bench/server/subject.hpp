// A server under measurement, in a process of its own.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include "game/deal.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Arguments = std::vector<std::string>;

class Subject {
 public:
  /// The command must print `listening on HOST:PORT`.
  explicit Subject(const Arguments& command);

  /// `letterpile serve` on `data`, syncing to disk as always.
  static Subject letterpile(const std::string& data, const Arguments& flags,
                            const std::string& program = test::executable());

  std::uint16_t port() const { return port_; }
  /// Of all its threads, user and system.
  Seconds cpu() const;
  double resident_kb() const;
  /// The most that it has had resident.
  double peak_kb() const;
  /// What is resident, without the pages of files, which the kernel takes back as it pleases.
  double anonymous_kb() const;
  int descriptors() const;

 private:
  double status_kb(std::string_view label) const;

  test::Process process_;
  std::uint16_t port_ = 0;
};

/// Lifts the limits on one player, for a generator that plays many matches under few names.
const Arguments& no_player_limits();

/// What every server plays: 26 letters and 24 short words.
const Deal& bench_deal();

double median(std::vector<double> values);

}  // namespace letterpile::bench
