// A store that holds less than was saved to it is noticed, and no other is taken for one.
#include "server/store/files/mark.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "base/file.hpp"
#include "game/random.hpp"
#include "server/store/store.hpp"
#include "tests/support/deals.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

using namespace server;
using testing::AllOf;
using testing::HasSubstr;

class MarkedStore : public testing::Test {
 protected:
  MarkedStore() {
    reopen();
    save({.accounts = {{.id = 1, .name = "north"}, {.id = 2, .name = "south"}}});
    begin_match();
  }

  void reopen() {
    store.reset();
    store = Store::open({.directory = scratch.path("data"), .log_rows = 3}).value();
    ASSERT_TRUE(store->load());
  }

  void save(const Batch& batch) { ASSERT_TRUE(store->commit({&batch, 1})); }

  void begin_match() {
    ply = 0;
    save({.begun = {{.id = ++match,
                     .players = {{1}, {2}},
                     .deal = pack_deal(deal_of("8 1\nA B C D E F G H\nA 1\n")).value()}}});
  }

  void move() {
    save({.moves = {{match, ply, ply}}});
    if (++ply == 7) begin_match();
  }

  /// The files as `kill -9` would leave them now, under a name that a URI must escape.
  void crash() {
    std::filesystem::remove_all(crashed);
    std::filesystem::copy(scratch.path("data"), crashed);
  }

  /// Without SQLite's index of the log, which it builds anew at each start.
  std::map<std::string, std::string> crashed_files() const {
    std::map<std::string, std::string> bytes;
    for (const auto& file : std::filesystem::directory_iterator(crashed))
      bytes[file.path()] = read_file(file.path()).value();
    bytes.erase(database + "-shm");
    return bytes;
  }

  void expect_alarm(const std::string& way_on) {
    const auto before = crashed_files();
    const auto opened = Store::open({.directory = crashed});
    ASSERT_FALSE(opened);
    EXPECT_THAT(opened.error().message,
                AllOf(HasSubstr(database + " holds less"), HasSubstr("backup"), HasSubstr(way_on)));
    EXPECT_TRUE(opened.error().lasting);
    EXPECT_TRUE(crashed_files() == before);
  }

  void expect_no_alarm() {
    const auto opened = Store::open({.directory = crashed});
    ASSERT_TRUE(opened) << opened.error().message;
    EXPECT_TRUE((*opened)->load());
  }

  Scratch scratch;
  std::unique_ptr<Store> store;
  const std::string crashed_name = "crashed 100%?#";
  const std::string crashed = scratch.path(crashed_name);
  const std::string database = crashed + "/letterpile.db";
  const std::string mark = Mark::path_in(crashed);
  MatchId match = 0;
  std::uint8_t ply = 0;
};

TEST_F(MarkedStore, AnEmptiedOrMissingDatabaseDoesNotCostTheLogBesideIt) {
  crash();
  std::filesystem::resize_file(database, 0);
  expect_alarm("new directory");
  std::filesystem::remove(mark);
  std::filesystem::remove(database);
  expect_alarm("new directory");
}

TEST_F(MarkedStore, AfterACleanStopAnEmptiedOrOlderDatabaseIsNoticed) {
  store->archive().backup(scratch.path("older.db"));
  move();
  store.reset();
  crash();
  std::filesystem::resize_file(database, 0);
  expect_alarm("delete " + mark);
  std::filesystem::rename(scratch.path("older.db"), database);
  expect_alarm("delete " + mark);
  std::filesystem::remove(mark);
  expect_no_alarm();
}

TEST_F(MarkedStore, TheLossOfAnyCommitIsNoticedAndAMarkThatLagsIsNot) {
  Random random(13);
  std::vector<std::string> marks{"", std::string(49, '\0')};
  for (int step = 0; step < 40; ++step) {
    SCOPED_TRACE(step);
    if (random.below(6) == 0) reopen();
    random.below(5) == 0 ? begin_match() : move();
    crash();
    marks.push_back(read_file(mark).value());
    std::string log = read_file(database + "-wal").value();
    if (step % 3 == 0) log.resize(random.below(log.size()));
    if (step % 3 == 1) log.pop_back();
    if (step % 3 == 2) log[log.size() - 1 - random.below(4096)] ^= 1;
    scratch.write(crashed_name + "/letterpile.db-wal", log);
    expect_alarm("delete " + mark);

    crash();
    // A power cut leaves an earlier mark, or a part of one over another.
    const size_t torn = random.below(2) == 0 ? 0 : random.below(marks.back().size());
    std::string left = marks[random.below(marks.size())];
    scratch.write(crashed_name + "/letterpile.mark", left.replace(0, torn, marks.back(), 0, torn));
    expect_no_alarm();
    crash();
    expect_no_alarm();
  }
}

TEST_F(MarkedStore, ACommitOfMovesWritesOnePage) {
  const auto log_size = [&] { return std::filesystem::file_size(scratch.path("data/letterpile.db-wal")); };
  const auto before = log_size();
  move();
  constexpr size_t page_with_header = 4096 + 24;
  EXPECT_EQ(log_size() - before, page_with_header);
}

TEST_F(MarkedStore, TheWriteAheadLogShrinksAfterALongReader) {
  const std::string path = scratch.path("data/letterpile.db");
  const auto save_large_name = [&](PlayerId id) {
    save({.accounts = {{.id = id, .name = std::string(1 << 20, 'a') + std::to_string(id)}}});
  };
  {
    SQLite::Database reader(path);
    reader.exec("BEGIN; SELECT count(*) FROM players");
    for (PlayerId id = 3; id < 9; ++id) save_large_name(id);
    EXPECT_GT(std::filesystem::file_size(path + "-wal"), 12U << 20);
  }
  move();
  move();
  EXPECT_LE(std::filesystem::file_size(path + "-wal"), 8U << 20);
}

}  // namespace
}  // namespace letterpile::test
