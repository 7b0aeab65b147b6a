// The formats' schedules, and a tournament that follows one with rounds.
#include <gmock/gmock.h>

#include "server/tournaments/tournament.hpp"

namespace letterpile::server {
namespace {

TEST(Schedule, ItsTotalsAreTheSumsOverItsPairings) {
  for (const auto make : {round_robin, gauntlet}) {
    const auto schedule = make(3);
    for (EntryId entries = 0; entries < 8; ++entries) {
      std::map<PairingId, int> listed;
      for (EntryId entry = 0; entry < entries; ++entry) {
        const EntryId count = schedule->opponent_count(entry, entries);
        for (EntryId index = 0; index < count; ++index)
          ++listed[PairingId::of(entry, schedule->opponent(entry, index))];
        EXPECT_EQ(schedule->pairs_of(entry, entries), 3 * count);
      }
      EXPECT_THAT(listed, testing::Each(testing::Pair(testing::_, 2))) << "each of two opponents lists the other";
      EXPECT_EQ(schedule->pairs_in_all(entries), 3 * listed.size());
    }
  }
}

/// Four players and three rounds. In round r, entry e meets e XOR r, for r pairs.
struct ThreeRounds final : Schedule {
  EntryId opponent_count(EntryId /*entry*/, EntryId /*entries*/) const override { return ++asked, paired; }
  EntryId opponent(EntryId entry, EntryId index) const override { return entry ^ (index + 1); }
  std::uint32_t pairs(PairingId pairing) const override { return pairing.earlier ^ pairing.later; }
  std::uint32_t pairs_of(EntryId /*entry*/, EntryId /*entries*/) const override { return paired * (paired + 1) / 2; }
  std::uint64_t pairs_in_all(EntryId entries) const override { return std::uint64_t{2} * pairs_of(0, entries); }
  bool has_rounds_left() const override { return paired < 3; }

  std::uint32_t paired = 0;
  mutable int asked = 0;
};

TEST(Standings, AreRankedOnceForEachChange) {
  const auto rounds = std::make_shared<ThreeRounds>();
  rounds->paired = 1;
  Scoreboard board(rounds);
  for (int entry = 0; entry < 4; ++entry) board.add_entry();
  v1::Tournament view;
  for (int poll = 0; poll < 10; ++poll) EXPECT_EQ(board.add_standings(view).front(), 0U);
  EXPECT_EQ(rounds->asked, 4);
  board.add({2, 3}, {.wins = {0, 1}});
  for (int poll = 0; poll < 10; ++poll) EXPECT_EQ(board.add_standings(view).front(), 3U);
  EXPECT_EQ(rounds->asked, 8);
}

TEST(Schedule, MayHaveRoundsOfDifferentLengths) {
  struct AllPresent final : TournamentContext {
    TournamentChanges& changes() override { return unsaved; }
    bool present(EntryId /*entry*/) const override { return true; }
    bool can_begin(EntryId /*entry*/) const override { return true; }

    TournamentChanges unsaved;
  } context;
  const auto rounds = std::make_shared<ThreeRounds>();
  SavedTournament saved;
  saved.record.rules.set_max_matches(8);
  Tournament tournament(saved, context, rounds);
  for (const char* name : {"a", "b", "c", "d"}) tournament.enter(name);
  tournament.advance_to(TournamentStage::closed);

  MatchId last = 0;
  for (std::uint32_t round = 1; round <= 3; ++round) {
    EXPECT_FALSE(tournament.over() || tournament.over_for(0));
    rounds->paired = round;
    for (EntryId entry = 0; entry < 4; ++entry) tournament.wake(entry);
    while (Tournament::Pair* pair = tournament.next()) {
      EXPECT_EQ(pair->id.pairing.earlier ^ pair->id.pairing.later, round);
      while (pair != nullptr) {
        tournament.began(*pair, ++last);
        pair = tournament.ended({.id = last, .outcome = std::make_shared<Outcome>()});
      }
    }
  }
  EXPECT_TRUE(tournament.over());
  EXPECT_EQ(last, 2U * 2 * (1 + 2 + 3));
}

}  // namespace
}  // namespace letterpile::server
