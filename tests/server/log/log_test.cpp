#include "server/log/log.hpp"

#include <gmock/gmock.h>

#include "server/log/log_queue.hpp"
#include "server/model/limits.hpp"

namespace letterpile::test {
namespace {

using namespace std::chrono_literals;
using server::LogQueue;

int admitted_of(LogQueue& queue, int count, std::string_view event, LogQueue::Time now) {
  int admitted = 0;
  while (count-- > 0) admitted += queue.admit(event, now) ? 1 : 0;
  return admitted;
}

TEST(LogQueue, AFloodOfOneEventIsCutToItsRateAndCrowdsOutNoOther) {
  LogQueue queue;
  EXPECT_EQ(admitted_of(queue, 10'000, "hello_refused", 5s), 500);
  EXPECT_EQ(admitted_of(queue, 1, "store_failing", 5s), 1);
  EXPECT_EQ(admitted_of(queue, 10'000, "hello_refused", 7s), 40);
  EXPECT_EQ(admitted_of(queue, 10'000, "hello_refused", 1h), 500);
  EXPECT_EQ(queue.dropped(), 28'960U);
  EXPECT_EQ(queue.take_unreported(), (LogQueue::CountsByEvent{{"hello_refused", 28'960}}));
  EXPECT_FALSE(queue.has_unreported());
}

TEST(LogQueue, HoldsABoundedAmountForAReaderThatPauses) {
  LogQueue queue;
  size_t lines = 0;
  for (; queue.admit("player_came", std::chrono::seconds(lines)); ++lines) queue.push(std::string(1024, 'x'));
  EXPECT_EQ(lines, server::log_queue_bytes / 1024);
  queue.pop();
  EXPECT_TRUE(queue.admit("player_came", 24h));
}

TEST(Log, CutsALongValueAndSaysHowManyLinesItDropped) {
  server::set_log_level(server::LogLevel::info);
  const std::uint64_t before = server::log_lines_dropped();
  testing::internal::CaptureStderr();
  server::log(server::LogLevel::info, "long", {{"text", std::string(5000, 'x')}});
  for (int count = 0; count < 100'000; ++count) server::log(server::LogLevel::info, "flood");
  server::flush_log();
  const std::string text = testing::internal::GetCapturedStderr();
  EXPECT_THAT(text, testing::HasSubstr("text=" + std::string(1000, 'x') + "...\n"));
  EXPECT_THAT(text, testing::HasSubstr("level=warning event=log_lines_dropped of=flood count="));
  std::uint64_t written = 0;
  for (size_t at = 0; (at = text.find("event=flood\n", at + 1)) != std::string::npos;) ++written;
  EXPECT_EQ(written + server::log_lines_dropped() - before, 100'000U);
}

}  // namespace
}  // namespace letterpile::test
