// Each person's share of the workers' time, on one slot and a clock that moves as the programs sleep.
#include "tests/server/ladder/ladder_fixture.hpp"

namespace letterpile::test {
namespace {

class LadderShares : public LadderTest {
 protected:
  /// Does the next job. A program whose script begins with "sleeper" takes 14 s, and any other 50 ms.
  v1::Job work_in_time() {
    const v1::Job job = next_job(worker).value();
    v1::FinishJob result = result_of(worker, job);
    for (const v1::HostedProgram& program :
         job.has_build() ? std::vector{job.build().program()}
                         : std::vector{job.pair().one().program(), job.pair().another().program()}) {
      const std::string script = program.hash().empty() ? "anchor" : script_of(worker, program);
      const Millis time = script.starts_with("sleeper") ? Millis(14s) : 50ms;
      result.add_real_ms(static_cast<std::uint32_t>(time.count()));
      used[script.substr(0, script.find(' '))] += time;
      pass(time);
    }
    finish(worker, result);
    return job;
  }

  std::map<std::string, Millis> used;
};

TEST_F(LadderShares, ABuildWaitsForOneJobOfAnAuthorWithThirty) {
  worker = add_worker();
  const ConnectionId eve = author("eve");
  for (int number = 0; number < 30; ++number) ask(eve, submission(fmt::format("sleeper {}", number)));
  work_in_time();
  ask(author("ann"), submission("first"));
  work_in_time();
  EXPECT_EQ(script_of(worker, work_in_time().build().program()), "first");
}

TEST_F(LadderShares, AProgramThatSleepsGetsItsShareOfTheTime) {
  options.limits.submissions_per_hour = 1000;
  enter("eve", "sleeper");
  std::map<std::string, ConnectionId> others;
  for (const std::string name : {"ann", "bob", "cat"}) others[name] = author(name);
  // New versions keep the others in need of games.
  for (int round = 0; round < 24; ++round) {
    for (const auto& [name, connection] : others) ask(connection, submission(fmt::format("{} {}", name, round)));
    for (int job = 0; job < 50; ++job) work_in_time();
  }
  Millis all{0};
  for (const auto& [name, time] : used) all += time;
  EXPECT_GT(used["sleeper"], all / 8);
  EXPECT_LT(used["sleeper"], all / 3);
}

}  // namespace
}  // namespace letterpile::test
