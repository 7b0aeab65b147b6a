// The ladder's targets.
// Usage: bench_ladder [PART...]     with no part, all but those that take minutes
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "tests/bench/ladder/parts.hpp"

namespace {

struct Part {
  std::string_view name;
  bool (*run)();
  bool by_default = true;
};

using namespace letterpile::bench;
constexpr std::array parts{
    Part{"author", bench_author},
    Part{"workers", bench_workers},
    Part{"clock", bench_clock},
    Part{"pairing", bench_pairing},
    Part{"store", bench_store},
    Part{"shares", bench_shares},
    Part{"swiss", bench_swiss},
    Part{"anchors", bench_anchors, false},
    Part{"house", bench_house, false},
    Part{"search", bench_search, false},
    Part{"solving", bench_solving, false},
    Part{"seats", bench_seats, false},
    Part{"plain", bench_plain, false},
};

}  // namespace

int main(int count, char** arguments) {
  const std::vector<std::string_view> asked(arguments + 1, arguments + count);
  for (const std::string_view name : asked) {
    if (std::ranges::count(parts, name, &Part::name) > 0) continue;
    fmt::print(stderr, "The parts are:");
    for (const Part& part : parts) fmt::print(stderr, " {}", part.name);
    fmt::print(stderr, "\n");
    return 2;
  }
  bool met = true;
  for (const Part& part : parts) {
    if (asked.empty() ? !part.by_default : std::ranges::count(asked, part.name) == 0) continue;
    met &= part.run();
    fmt::print("\n");
  }
  return met ? 0 : 1;
}
