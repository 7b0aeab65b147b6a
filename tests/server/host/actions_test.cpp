// The host's actions finish without their connection, and backups and copies are kept track of truly.
#include "tests/server/host/on_disk.hpp"
#include "tests/server/ladder/ladder_fixture.hpp"

namespace letterpile::test {
namespace {

using testing::Not;

class HostAction : public OnDisk<LadderTest> {
 protected:
  std::vector<std::string> trail() {
    std::vector<std::string> lines;
    const v1::HostActions page = order("list_host_actions {}").host_actions();
    for (const v1::HostAction& action : page.actions()) {
      lines.insert(lines.begin(), action.request() + (action.failed() ? " (failed)" : ""));
    }
    return lines;
  }

  std::string backup(const std::string& name) const {
    return fmt::format(R"(backup {{ path: "{}" }})", scratch.path(name));
  }
};

TEST_F(HostAction, FinishesWhereverItsConnectionCloses) {
  for (int steps = 0; steps < 8; ++steps) {
    const std::string name = fmt::format("quillon{}", steps);
    leave(join(name));
    const ConnectionId admin = host();
    send(admin, fmt::format(R"(erase_player {{ name: "{}" }})", name));
    for (int step = 0; step < steps; ++step) settle_once();
    leave(admin);
    EXPECT_THAT(files_with(name), IsEmpty()) << steps;
    EXPECT_EQ(std::ssize(trail()), steps + 1);
  }
  EXPECT_THAT(trail(), testing::Each("erase_player"));
}

TEST_F(HostAction, IsNotInTheTrailBeforeItHasHappened) {
  join("quillon");
  send(host(), R"(erase_player { name: "quillon" })");
  service->flush();
  edge->save(edge->batches.size());
  reopen();
  EXPECT_THAT(files_with("quillon"), Not(IsEmpty()));
  EXPECT_THAT(trail(), IsEmpty());
}

TEST_F(HostAction, AStoppingServerWaitsForIt) {
  join("quillon");
  send(host(), backup("last.db"));
  bool stopped = false;
  service->shut_down([&] { stopped = true; });
  while (!stopped) settle_once();
  reopen();
  EXPECT_THAT(trail(), ElementsAre("backup"));
  EXPECT_EQ(erase("quillon").copies_size(), 1);
}

TEST_F(HostAction, AnotherClientsReadIsDroppedWithItsConnection) {
  begin_example();
  play("SARE");
  send(north, "get_analysis { match_id: 1 }");
  inbox[north].clear();
  leave(north);
  EXPECT_THAT(inbox[north], IsEmpty());
}

TEST_F(HostAction, ARefusedBackupIsNoCopy) {
  join("quillon");
  store->archive().backup(scratch.path("another-server.db"));
  EXPECT_TRUE(order(backup("another-server.db")).has_error());
  EXPECT_TRUE(order(backup("missing/later.db")).has_error());
  std::filesystem::create_directory(scratch.path("missing"));
  store->archive().backup(scratch.path("missing/later.db"));
  ASSERT_TRUE(order(backup("twice.db")).has_ok());
  EXPECT_TRUE(order(backup("twice.db")).has_error());

  const v1::Erasure erasure = erase("quillon");
  ASSERT_EQ(erasure.copies_size(), 1);
  EXPECT_THAT(erasure.copies(0).path(), testing::EndsWith("/twice.db"));
}

TEST_F(HostAction, OnlyCopiesWithSomeoneErasedCanBeDeleted) {
  const auto delete_copy = [&](const std::string& name) {
    return order(fmt::format(R"(delete_copies {{ paths: "{}" }})", scratch.path(name)));
  };
  order(backup("before.db"));
  join("quillon");
  order(backup("with.db"));
  erase("quillon", "dry_run: true");
  EXPECT_THAT(delete_copy("with.db").error().message(), HasSubstr("not known to hold anyone who was erased"));
  erase("quillon");
  reopen();
  EXPECT_EQ(delete_copy("before.db").error().code(), v1::ERROR_CODE_INVALID);
  EXPECT_TRUE(delete_copy("with.db").has_ok());
  EXPECT_TRUE(std::filesystem::exists(scratch.path("before.db")));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("with.db")));
}

TEST_F(HostAction, ABackupLeavesTheQuickReaderToOthers) {
  for (const std::string& request : {backup("copy.db"), std::string("prepare_backup {}")}) {
    EXPECT_FALSE(order(request).has_error());
  }
  EXPECT_EQ(edge->quick_reads, 0);
  ask(join(""), R"(get_words { dictionary_hash: "none" })");
  EXPECT_EQ(edge->quick_reads, 1);
}

TEST_F(HostAction, ABanTakesAProgramOutOfTheFinal) {
  for (const char* name : {"quillon", "bob", "eve"}) enter(name, fmt::format("the plan of {}", name));
  leave(worker);
  order("freeze_ladder {}");
  order("start_final { pairs: 2 }");
  worker = add_worker();
  order(R"(set_ban { name: "quillon" banned: true })");
  work(worker, 2);
  const v1::Tournament table = order("get_final {}").final_standings().tournament();
  EXPECT_EQ(table.state(), v1::TOURNAMENT_STATE_FINISHED);
  EXPECT_EQ(table.standings(2).player().name(), "quillon");
  EXPECT_EQ(table.standings(2).forfeits(), 4U);  // Pairs.
}

TEST_F(HostAction, ItsReplyComesBeforeTheGoodbyeThatItCauses) {
  const ConnectionId teacher = join("ann", R"(host_token: "host secret")");
  send(teacher, R"(reissue { name: "ann" })");
  settle();
  EXPECT_THAT(events(teacher), ElementsAre("enrolment", "goodbye"));
}

}  // namespace
}  // namespace letterpile::test
