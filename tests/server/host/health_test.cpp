// What the host and the monitors are told of trouble.
#include "server/metrics.hpp"
#include "tests/server/ladder/ladder_fixture.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::Not;

class ServerHealth : public LadderTest {
 protected:
  static constexpr server::Date day = 86'400;

  ServerHealth() { restart(); }

  v1::Health health() { return ask(host(), "get_health {}").health(); }
  std::string metrics() { return server::metrics_page(service->checkup(), service->counts(), {}, 0, false).body; }

  std::string healthz() {
    const server::Resource page = server::health_page(service->checkup(), false);
    EXPECT_EQ(page.status, 200);
    return page.body;
  }

  static auto has(const std::string& metric) { return HasSubstr("\nletterpile_" + metric + "\n"); }
  static auto warns_of(const std::string& subject) { return has("warnings{subject=\"" + subject + "\"} 1"); }
};

TEST_F(ServerHealth, CountsWhatGoesOnAndWarnsOfALadderWithoutAWorker) {
  edge->around.store = {4096, 1 << 30};
  begin_example();
  pass(90s);
  const v1::Health now = health();
  EXPECT_EQ(now.uptime_seconds(), 90U);
  EXPECT_EQ(now.players_online(), 2U);
  EXPECT_EQ(now.live_matches(), 1U);
  EXPECT_EQ(now.store_bytes(), 4096U);
  EXPECT_THAT(now.warnings(), testing::Contains(HasSubstr("no worker")));
  EXPECT_THAT(metrics(), AllOf(has("workers 0"), warns_of("ladder"), has("disk_free_bytes 1073741824")));
  EXPECT_EQ(healthz(), "ok\n");
}

TEST_F(ServerHealth, ASubmissionWithoutAWorkerShowsEverywhereUntilOneComes) {
  ask(author("ada"), submission("first"));
  edge->today += 45;
  EXPECT_EQ(healthz(), "degraded\n");
  EXPECT_THAT(metrics(), AllOf(has("waiting_jobs 1"), has("oldest_waiting_job_seconds 45"), warns_of("queue"),
                               Not(HasSubstr("ada"))));
  EXPECT_THAT(health().warnings(), testing::Contains("authors are waiting for 1 job, the oldest for 45 seconds"));
  add_worker(2);
  EXPECT_EQ(healthz(), "ok\n");
  EXPECT_THAT(metrics(),
              AllOf(has("workers 1"), has("worker_slots 2"), has("worker_slots_busy 1"), has("waiting_jobs 0")));
}

TEST_F(ServerHealth, AQueueBehindBusyWorkersIsTroubleOnlyAfterAWhile) {
  add_worker();
  ask(author("ada"), submission("first"));
  ask(author("bob"), submission("second"));
  edge->today += 599;
  EXPECT_EQ(healthz(), "ok\n");
  edge->today += 1;
  EXPECT_EQ(healthz(), "degraded\n");
  ask(host(), R"(set_ban { name: "bob" banned: true })");
  EXPECT_EQ(healthz(), "ok\n");
}

TEST_F(ServerHealth, ATestRunWaitsLikeAnyOtherJob) {
  add_worker();
  ask(author("ada"), submission("first"));
  send(author("bob"), R"(run_test { program { files { path: "bot.txt" content: "second" } } })");
  settle();
  edge->today += 30;
  EXPECT_THAT(metrics(), AllOf(has("waiting_jobs 1"), has("oldest_waiting_job_seconds 30")));
}

TEST_F(ServerHealth, AnAuthorCannotRaiseTheAlarmWithALanguageThatNoWorkerHas) {
  leave(add_worker(1, {"rare"}));
  add_worker();
  ask(author("ada"), submission("first", "rare"));
  edge->today += day;
  EXPECT_EQ(healthz(), "ok\n");
  EXPECT_THAT(metrics(), warns_of("ladder"));
}

TEST_F(ServerHealth, WarnsOfALowDisk) {
  edge->around.store = {100 << 20, 300 << 20};
  EXPECT_EQ(healthz(), "ok\n");
  edge->around.store.free_bytes = 299 << 20;
  EXPECT_EQ(healthz(), "degraded\n");
  EXPECT_THAT(metrics(), warns_of("disk"));
  EXPECT_THAT(health().warnings(), testing::Contains(HasSubstr("only 299 MB left")));
}

TEST_F(ServerHealth, WarnsOfACertificateThatRunsOut) {
  EXPECT_THAT(metrics(), Not(HasSubstr("certificate_expiry")));
  edge->around.certificate = {edge->today, edge->today + 90 * day};
  EXPECT_THAT(metrics(), has(fmt::format("certificate_expiry_timestamp_seconds {}", edge->today + 90 * day)));
  edge->today += 76 * day;
  EXPECT_EQ(healthz(), "ok\n");
  edge->today += day;
  EXPECT_EQ(healthz(), "degraded\n");
  EXPECT_THAT(metrics(), warns_of("certificate"));
  EXPECT_THAT(health().warnings(), testing::Contains(HasSubstr("expires in 13 days")));
  edge->today += 14 * day;
  EXPECT_THAT(health().warnings(), testing::Contains(HasSubstr("has expired")));
}

TEST_F(ServerHealth, RemembersTheLastBackupAcrossARestartAndWarnsWhenItIsOldOrFails) {
  EXPECT_THAT(metrics(), AllOf(has("last_backup_timestamp_seconds 0"), Not(warns_of("backup"))));
  pass(std::chrono::days(7));
  EXPECT_THAT(metrics(), warns_of("backup"));
  const server::Date made = edge->today;
  ASSERT_TRUE(ask(host(), "prepare_backup {}").has_backup_file());
  EXPECT_THAT(metrics(), Not(warns_of("backup")));

  edge->today += day;
  EXPECT_EQ(refusal(host(), R"(backup { path: "/no such folder/copy.db" })"), v1::ERROR_CODE_INTERNAL);
  EXPECT_THAT(health().warnings(),
              testing::Contains(HasSubstr("the last backup failed: cannot write /no such folder")));
  EXPECT_THAT(metrics(), AllOf(warns_of("backup"), Not(HasSubstr("no such folder"))));

  restart();
  EXPECT_THAT(metrics(), has(fmt::format("last_backup_timestamp_seconds {}", made)));
  edge->today = made + 8 * day;
  EXPECT_THAT(health().warnings(), testing::Contains("there has been no backup for 8 days"));
  EXPECT_EQ(healthz(), "ok\n");
}

}  // namespace
}  // namespace letterpile::test
