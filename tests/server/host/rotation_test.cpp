// Backups that are named by their dates, of which the last few are kept.
#include "server/store/files/rotation.hpp"

#include "server/store/files/copies.hpp"
#include "tests/server/host/on_disk.hpp"

namespace letterpile::test {
namespace {

class DatedBackups : public OnDisk<ServiceTest> {
 protected:
  DatedBackups() { restart(); }

  /// A day later. The first is of 16 January.
  v1::ServerMessage back_up(int keep, int days = 1) {
    edge->today += static_cast<server::Date>(days * 86'400);
    return order(fmt::format(R"(backup {{ path: "{}/" keep: {} }})", folder, keep));
  }

  std::string of_day(int day) const { return fmt::format("{}/letterpile-2027-01-{:02}T080000Z.db", folder, day); }
  std::vector<std::string> remembered() const { return server::backup_paths(store->archive().database()); }

  std::set<std::string> files() const {
    std::set<std::string> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) paths.insert(entry.path());
    return paths;
  }

  const std::string folder = std::filesystem::canonical(scratch.path()) / "backups";
};

TEST_F(DatedBackups, TheLastFewStayAndAnErasureKnowsJustThose) {
  join("north");
  for (int day = 0; day < 4; ++day) ASSERT_TRUE(back_up(2).has_ok());
  EXPECT_THAT(files(), ElementsAre(of_day(18), of_day(19)));
  EXPECT_THAT(remembered(), ElementsAre(of_day(18), of_day(19)));
  EXPECT_EQ(server::check_store(of_day(19)).value().players, 1U);
  EXPECT_EQ(std::filesystem::status(folder).permissions(), std::filesystem::perms::owner_all);

  const v1::Erasure erasure = erase("north");
  EXPECT_THAT(erasure.copies(), ElementsAre(testing::Property(&v1::StoreCopy::path, of_day(18)),
                                            testing::Property(&v1::StoreCopy::path, of_day(19))));
  back_up(2);
  EXPECT_THAT(erase("north").copies(), ElementsAre(testing::Property(&v1::StoreCopy::path, of_day(19))));
  back_up(2);
  EXPECT_THAT(erase("north").copies(), IsEmpty());
}

TEST_F(DatedBackups, OnlyWhatThisServerDatedIsDeleted) {
  back_up(1);
  const std::string by_hand = folder + "/before-the-final.db";
  ASSERT_TRUE(order(fmt::format(R"(backup {{ path: "{}" }})", by_hand)).has_ok());
  std::filesystem::copy(of_day(16), of_day(1));
  back_up(1);
  EXPECT_THAT(files(), ElementsAre(by_hand, of_day(1), of_day(17)));
}

TEST_F(DatedBackups, OneThatIsMissingDoesNotCountAndItsDraftGoes) {
  back_up(3);
  back_up(3);
  std::filesystem::rename(of_day(17), of_day(17) + ".draft-k7m2x9");
  back_up(2);
  EXPECT_THAT(files(), ElementsAre(of_day(16), of_day(18)));
  EXPECT_THAT(remembered(), ElementsAre(of_day(16), of_day(18)));
}

TEST_F(DatedBackups, TheNewOneStaysWhenTheClockHasGoneBack) {
  back_up(1, 10);
  back_up(1, -5);
  EXPECT_THAT(files(), ElementsAre(of_day(20)));
}

TEST_F(DatedBackups, AFailureDeletesNothing) {
  back_up(2);
  back_up(2);
  EXPECT_THAT(back_up(1, 0).error().message(), HasSubstr("already exists"));
  EXPECT_THAT(files(), ElementsAre(of_day(16), of_day(17)));
  const auto why = [&](const std::string& path) {
    return order(fmt::format(R"(backup {{ path: "{}" keep: 1 }})", path)).error().message();
  };
  EXPECT_THAT(why(of_day(16)), HasSubstr("is not a folder"));
  EXPECT_THAT(why(scratch.path("unmounted/backups")), HasSubstr("cannot make the folder"));
}

TEST_F(DatedBackups, TheyNeverFillTheStoresOwnDisk) {
  const auto refused = server::next_dated_backup(store->archive().database(), folder, 0, std::uint64_t{1} << 60);
  ASSERT_FALSE(refused);
  EXPECT_THAT(refused.error().message, HasSubstr("would leave the store's disk with less than"));
}

}  // namespace
}  // namespace letterpile::test
