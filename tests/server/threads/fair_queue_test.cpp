#include "server/threads/fair_queue.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace letterpile::server {
namespace {

using namespace std::chrono_literals;

/// An item is a letter, and costs as many milliseconds as `costs` says, or one.
std::string serve(FairQueue<char>& queue, size_t count, std::map<char, int> costs = {}) {
  std::string served;
  while (served.size() < count && !queue.empty()) {
    served += queue.start();
    queue.finish(1ms * costs.try_emplace(served.back(), 1).first->second);
  }
  return served;
}

void push_all(FairQueue<char>& queue, const Client& client, std::string_view items) {
  for (const char item : items) queue.push(client, item);
}

TEST(FairQueue, ANewcomerDoesNotWaitForABacklogAndEachKeepsItsOrder) {
  FairQueue<char> queue;
  push_all(queue, {"here", 1}, "abcdef");
  EXPECT_EQ(serve(queue, 2), "ab");
  push_all(queue, {"here", 2}, "X");
  const std::string rest = serve(queue, 99);
  EXPECT_TRUE(rest == "Xcdef" || rest == "cXdef") << rest;
}

TEST(FairQueue, SharesTimeAndNotItems) {
  FairQueue<char> queue;
  push_all(queue, {"here", 1}, std::string(100, 'H'));
  push_all(queue, {"here", 2}, std::string(100, 'l'));
  EXPECT_EQ(std::ranges::count(serve(queue, 55, {{'H', 10}}), 'H'), 5);
}

TEST(FairQueue, ManyClientsOfOneAddressGetWhatOneElsewhereDoes) {
  FairQueue<char> queue;
  for (std::uint64_t id = 0; id < 500; ++id) push_all(queue, {"crowd", id}, "cc");
  push_all(queue, {"alone", 0}, std::string(100, 'A'));
  EXPECT_EQ(std::ranges::count(serve(queue, 100), 'A'), 50);
}

TEST(FairQueue, AStreamOfNewcomersStarvesNobodyAndOneWhoAsksOneAtATimeStillPays) {
  FairQueue<char> queue;
  push_all(queue, {"here", 0}, "HH");
  std::string served = serve(queue, 1, {{'H', 20}});
  for (std::uint64_t id = 1; id < 1000 && std::ranges::count(served, 'H') < 2; ++id) {
    push_all(queue, {"here", id}, "n");
    served += serve(queue, 1);
  }
  EXPECT_EQ(served.back(), 'H');

  FairQueue<char> other;
  push_all(other, {"here", 1}, "H");
  push_all(other, {"here", 2}, std::string(30, 'l'));
  EXPECT_EQ(serve(other, 2, {{'H', 20}}), "Hl");
  push_all(other, {"here", 1}, "H");
  EXPECT_EQ(serve(other, 15), std::string(15, 'l'));
}

}  // namespace
}  // namespace letterpile::server
