// How long `letterpile grade` takes for a class of 120, no two of them the same.
//
//     ./run bench grade [KIND]
#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <filesystem>

#include "base/file.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

constexpr int class_size = 120;

struct Kind {
  std::string_view name;
  std::string_view source;
  /// If set, it replaces the depth of an unbounded search.
  int depth = 0;
};

constexpr std::array kinds{
    Kind{"python-4", "tests/local/submissions/search.py", 4},
    Kind{"python-8", "tests/local/submissions/search.py", 8},
    Kind{"python-12", "tests/local/submissions/search.py", 12},
    Kind{"python-all", "tests/local/submissions/search.py"},
    Kind{"puzzle-8", "tests/local/submissions/puzzle.c", 8},
    Kind{"puzzle-all", "tests/local/submissions/puzzle.c"},
    Kind{"cpp-12", "bot/examples/minimax.cpp"},
    Kind{"java-greedy", "bot/examples/Main.java"},
    Kind{"javascript-greedy", "bot/examples/greedy.js"},
    Kind{"python-greedy", "bot/examples/greedy.py"},
};

void hand_in(const Scratch& folder, const Kind& kind, int number) {
  std::string text = read_file(source_path(kind.source)).value();
  constexpr std::string_view unbounded = "DEPTH = 99";
  if (kind.depth != 0) text.replace(text.find(unbounded), unbounded.size(), fmt::format("DEPTH = {}", kind.depth));
  text.append(static_cast<size_t>(number), '\n');
  const std::string name = fmt::format("{}.{:02}", kind.name, number);
  std::filesystem::create_directory(folder.path(name));
  folder.write(name + "/" + std::filesystem::path(kind.source).filename().string(), text);
}

int measure(std::string_view only) {
  std::vector<Kind> chosen;
  for (const Kind& kind : kinds) {
    if (only.empty() || kind.name == only) chosen.push_back(kind);
  }
  if (chosen.empty()) {
    for (const Kind& kind : kinds) fmt::print(stderr, "./run bench grade {}\n", kind.name);
    return 2;
  }
  const Scratch folder;
  for (int number = 0; number < class_size; ++number) {
    hand_in(folder, chosen[static_cast<size_t>(number) % chosen.size()], number);
  }
  std::filesystem::current_path(folder.path());
  setenv("LETTERPILE", executable().c_str(), 1);
  const auto start = std::chrono::steady_clock::now();
  // Only the table, which ends at the first empty line.
  const int status = std::system(R"("$LETTERPILE" grade --seed 1 * > .marks && sed '/^$/q' .marks)");
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  fmt::print("{} submissions: {:.0f} s\n", class_size, took.count());
  return status == 0 ? 0 : 1;
}

}  // namespace
}  // namespace letterpile::test

int main(int count, char** arguments) { return letterpile::test::measure(count > 1 ? arguments[1] : ""); }
