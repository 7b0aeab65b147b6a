// Which messages the service lets wait for a connection's next write.
#include "tests/server/service_fixture.hpp"

namespace letterpile::test {
namespace {

class Echoes : public ServiceTest {
 protected:
  struct Table {
    ConnectionId mover;
    ConnectionId opponent;
    std::uint32_t match;
  };

  void seat_tables(int count) {
    for (int index = 0; index < count; ++index) add_table(join(fmt::format("mover{}", index)));
  }

  void add_table(ConnectionId mover) {
    const std::string name = fmt::format("opponent{}", tables.size());
    const ConnectionId opponent = join(name);
    tables.push_back({mover, opponent, begin(mover, opponent, name, fmt::format("seat: SEAT_FIRST {}", example_deal))});
  }

  void move_everywhere() {
    for (const Table& table : tables) send(table.mover, move(0, "A", table.match));
  }

  std::vector<Table> tables;
};

TEST_F(Echoes, OnABusyServerOnlyTheMoversReplyAndEventWaitAndOnlyOnceTheyAreSaved) {
  seat_tables(8);
  const ConnectionId watcher = join("");
  ask(watcher, "watch { match_id: 1 }");
  move_everywhere();
  service->flush();
  EXPECT_THAT(edge->echoes, IsEmpty());
  settle();
  EXPECT_EQ(edge->echoes.size(), tables.size());
  for (const Table& table : tables) {
    EXPECT_EQ(edge->echoes[table.mover], 2);
    EXPECT_THAT(events(table.mover), ElementsAre("ok", "moved"));
    EXPECT_THAT(events(table.opponent), ElementsAre("moved", "your_turn"));
  }
  EXPECT_THAT(events(watcher), ElementsAre("moved"));
}

TEST_F(Echoes, NothingWaitsOnAQuietServer) {
  seat_tables(7);
  move_everywhere();
  settle();
  EXPECT_THAT(events(tables[0].mover), ElementsAre("ok", "moved"));
  EXPECT_THAT(edge->echoes, IsEmpty());
}

TEST_F(Echoes, NothingWaitsForAPlayerWhoseClockMayRunInAnotherMatch) {
  seat_tables(8);
  add_table(tables[0].mover);
  move_everywhere();
  settle();
  EXPECT_EQ(edge->echoes.size(), 7U);
  EXPECT_FALSE(edge->echoes.contains(tables[0].mover));
}

}  // namespace
}  // namespace letterpile::test
