#include "base/scheduling.hpp"

#include <gtest/gtest.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <future>

namespace letterpile::test {
namespace {

struct Share {
  int niceness = 0;
  int processors = 0;
};

Share own_share() {
  cpu_set_t allowed;
  EXPECT_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
  return {getpriority(PRIO_PROCESS, static_cast<id_t>(gettid())), CPU_COUNT(&allowed)};
}

Share share_of_a_thread(int niceness) {
  return std::async(std::launch::async,
                    [niceness] {
                      lower_priority(niceness);
                      prefer_short_turns();
                      return own_share();
                    })
      .get();
}

TEST(Scheduling, OnlyBackgroundThreadsLeaveAProcessorToTheOthers) {
  const Share before = own_share();
  const Share background = share_of_a_thread(background_niceness);
  EXPECT_EQ(background.niceness, std::min(before.niceness + background_niceness, 19));
  EXPECT_EQ(background.processors, std::max(before.processors - 1, 1));
  EXPECT_EQ(share_of_a_thread(background_niceness - 1).processors, before.processors);
  EXPECT_EQ(own_share().processors, before.processors);
  EXPECT_EQ(own_share().niceness, before.niceness);
}

}  // namespace
}  // namespace letterpile::test
