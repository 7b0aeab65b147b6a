// The engine's benchmark. docs/figures.md gives its figures.
#include <cstdio>
#include <functional>
#include <map>

#include "tests/bench/engine/bench.hpp"

namespace {

constexpr const char* usage =
    R"(Usage: ./run bench engine [PART...] [--baseline COMMAND] [--earlier FILE] [--words FILE]

Parts (default: table signature):
  table      the three speed targets, as ratios to a baseline
  against    this build against an earlier one
  signature  a node count that changes only when the search does
  growth     how the cost grows with letters and with words
  threads    one thread against all cores
  ladder     each level against the one below

  --baseline COMMAND  another solver, which reads one puzzle on standard input (default: the exhaustive search)
  --earlier FILE      the executable of the earlier build
  --words FILE        an English word list (default: /usr/share/dict/american-english, from wamerican)
)";

}  // namespace

int main(int count, char** arguments) try {
  using namespace letterpile::bench;
  std::map<std::string, std::string> flags{
      {"--baseline", ""}, {"--earlier", ""}, {"--words", "/usr/share/dict/american-english"}};
  const std::map<std::string, std::function<void()>> parts{
      {"table", [&] { print_table(flags["--baseline"], flags["--words"]); }},
      {"against", [&] { print_against(flags["--earlier"], flags["--words"]); }},
      {"signature", print_signature},
      {"growth", print_growth},
      {"threads", print_threads},
      {"ladder", print_ladder}};
  std::vector<std::string> chosen;
  for (int index = 1; index < count; ++index) {
    const std::string word = arguments[index];
    if (parts.contains(word)) {
      chosen.push_back(word);
    } else if (flags.contains(word) && index + 1 < count) {
      flags[word] = arguments[++index];
    } else {
      std::fputs(usage, word == "--help" ? stdout : stderr);
      return word == "--help" ? 0 : 2;
    }
  }
  if (chosen.empty()) chosen = {"table", "signature"};
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  for (const std::string& part : chosen) parts.at(part)();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
