// Erasing a person: what goes, what stays, and the copies that still hold them.
#include "tests/server/host/on_disk.hpp"
#include "tests/server/ladder/ladder_fixture.hpp"
#include "tests/server/tournaments/tournament_fixture.hpp"

namespace letterpile::test {
namespace {

using testing::Not;

class Erase : public OnDisk<TournamentTest> {
 protected:
  /// "FILE holds" or "FILE earlier" for each copy.
  static std::vector<std::string> copies(const v1::Erasure& erasure) {
    std::vector<std::string> lines;
    for (const v1::StoreCopy& copy : erasure.copies()) {
      const char* state = copy.holds_name() ? " holds" : copy.problem().empty() ? " earlier" : " unreadable";
      lines.push_back(std::filesystem::path(copy.path()).filename().string() + state);
    }
    return lines;
  }

  void back_up(const std::string& name) {
    ASSERT_TRUE(order(fmt::format(R"(backup {{ path: "{}" }})", scratch.path(name))).has_ok());
  }

  v1::ServerMessage delete_copy(const std::string& name) {
    return order(fmt::format(R"(delete_copies {{ paths: "{}" }})", scratch.path(name)));
  }
};

TEST_F(Erase, LeavesNoTraceInANewStoreAndKeepsTheOpponentsGames) {
  create(R"(title: "Quillon's gauntlet" format: TOURNAMENT_FORMAT_GAUNTLET champion: "quillon")",
         R"(players: "quillon" players: "bob")");
  come("Quillon");
  come("bob");
  play_out();
  const auto faulty = [&](const std::string& loser, const std::string& fault) {
    const auto id = begin(seats["Quillon"], seats["bob"], "bob", R"(key: "quillon-key" rated: true)");
    ask(seats[loser], fmt::format(R"(resign {{ match_id: {} fault: "{}" }})", id, fault));
    return id;
  };
  const auto own_fault = faulty("Quillon", "/home/quillonx/bot.py crashed");
  const auto other_fault = begin(seats["bob"], seats["Quillon"], "Quillon", "");
  ask(seats["bob"], fmt::format(R"(resign {{ match_id: {} fault: "QUILLON is too good" }})", other_fault));
  const auto live_match = begin(seats["bob"], seats["Quillon"], "Quillon", "");
  const std::string rating = as_text(ask(join(""), R"(get_history { player: "bob" })").history().player());
  ASSERT_THAT(files_with("quillon"), Not(IsEmpty()));

  const v1::Erasure erasure = erase("QUILLON");
  EXPECT_EQ(as_text(erasure), R"(names: "Quillon" anonymous_name: "anonymous@1")");
  EXPECT_THAT(files_with("quillon"), IsEmpty());
  EXPECT_TRUE(closed.contains(seats["Quillon"]));
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(match(live_match).outcome().reason(), v1::END_REASON_ABORTED);
    EXPECT_EQ(match(own_fault).first().player().name().size() + match(own_fault).second().player().name().size(),
              std::string("bobanonymous@1").size());
    EXPECT_EQ(match(own_fault).outcome().detail(), "");
    EXPECT_EQ(match(other_fault).outcome().detail(), "anonymous@1 is too good");
    const v1::History history = ask(join(""), R"(get_history { player: "bob" })").history();
    EXPECT_EQ(history.matches_size(), 5);
    EXPECT_EQ(as_text(history.player()), rating);
    EXPECT_THAT(table(), ElementsAre("1 anonymous@1 2-0-0 0", "2 bob 0-0-2 0"));
    EXPECT_EQ(view().rules().title(), "anonymous@1's gauntlet");
    for (const char* request : {"list_accounts {}", "get_leaderboard {}"}) {
      EXPECT_THAT(as_text(order(request)), testing::AllOf(HasSubstr("bob"), Not(HasSubstr("anonymous"))));
    }
    reopen();
  }
  EXPECT_THAT(files_with("quillon"), IsEmpty());
  EXPECT_EQ(damage(), "");
}

TEST_F(Erase, LeavesNoTraceInAMigratedStoreOnceItsCopyIsDeleted) {
  store.reset();
  std::filesystem::remove_all(scratch.path("data"));
  std::filesystem::create_directory(scratch.path("data"));
  // A build of SQLite that does not wipe what it frees leaves the name in free pages.
  SQLite::Database(scratch.path("data/letterpile.db"), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec(read_file(source_path("tests/server/store/released/schema_1.sql")).value() + R"sql(
        PRAGMA secure_delete = OFF;
        CREATE TABLE gone AS SELECT replace(hex(zeroblob(50000)), '00', name) FROM players WHERE name = 'south';
        DROP TABLE gone)sql");
  reopen();

  const v1::Erasure erasure = erase("south");
  EXPECT_THAT(copies(erasure), ElementsAre("letterpile.db.v1 holds"));
  EXPECT_TRUE(erasure.copies(0).migration());
  EXPECT_THAT(files_with("south"), ElementsAre("letterpile.db.v1"));
  EXPECT_THAT(table(), ElementsAre("1 anonymous@8 2-0-0 0", "2 house-random 0-0-2 0"));
  EXPECT_TRUE(delete_copy("data/letterpile.db.v1").has_ok());
  EXPECT_THAT(files_with("south"), IsEmpty());
  EXPECT_EQ(damage(), "");
}

TEST_F(Erase, IsSafeTwiceAndFreesTheName) {
  begin_example();
  EXPECT_THAT(erase("north", "dry_run: true").names(), ElementsAre("north"));
  play("SARE");
  EXPECT_EQ(erase("north").anonymous_name(), "anonymous@1");
  EXPECT_EQ(as_text(erase("north")), "");
  EXPECT_EQ(order(R"(set_ban { name: "anonymous@1" })").error().code(), v1::ERROR_CODE_NOT_FOUND);
  EXPECT_EQ(refusal(open(), hello("anonymous@1")), v1::ERROR_CODE_BAD_NAME);
  EXPECT_EQ(ask(join("north"), R"(get_history { player: "north" })").history().matches_size(), 0);
  EXPECT_EQ(match().first().player().name(), "anonymous@1");
}

TEST_F(Erase, TakesAllThatBelongsToAnEnrolledPerson) {
  options.ladder.emplace();
  const v1::Card card = order(R"(enrol { file: "Quillon Vasq" })").enrolment().cards(0);
  const auto sign_in = [&](const std::string& name) {
    const ConnectionId connection = open();
    const auto reply =
        ask(connection,
            fmt::format(R"(hello {{ protocol_version: 1 name: "{}" token: "{}" bot: true }})", name, card.token()));
    return reply.has_welcome() ? connection : 0;
  };
  ASSERT_TRUE(
      ask(sign_in("Quillon.Vasq-two"), R"(submit { files { path: "a.py" content: "# by Quillon" } })").has_version());
  create(R"(title: "The Quillon Vasq cup")");
  ask(sign_in("Quillon.Vasq"), "join_tournament { tournament_id: 1 }");
  ASSERT_TRUE(order(R"(rename_player { name: "Quillon.Vasq" new_name: "Zebedee" })").has_renamed());
  order(R"(set_ban { name: "Zebedee" })");
  back_up("renamed.db");
  const std::string download = order("prepare_backup {}").backup_file().id();

  EXPECT_THAT(erase("quillon.vasq-two").names(),
              ElementsAre("Zebedee", "Quillon.Vasq", "Quillon.Vasq-two", "Quillon.Vasq-two@ladder"));
  EXPECT_EQ(order(fmt::format(R"(get_backup_part {{ id: "{}" }})", download)).error().code(), v1::ERROR_CODE_NOT_FOUND);
  EXPECT_THAT(copies(erase("Quillon.Vasq")), ElementsAre("renamed.db holds"));
  order("close_tournament { tournament_id: 1 finish: true }");
  for (int run = 0; run < 2; ++run) {
    for (const char* text : {"quillon", "vasq", "zebedee"}) EXPECT_THAT(files_with(text), IsEmpty()) << text;
    EXPECT_THAT(as_text(order("list_tournaments {}")), HasSubstr("The anonymous@1 cup"));
    EXPECT_THAT(as_text(order("list_host_actions {}")), HasSubstr(R"(request: "set_ban" players: "anonymous@1")"));
    EXPECT_THAT(order("print_cards {}").enrolment().cards(), IsEmpty());
    EXPECT_EQ(sign_in("Quillon.Vasq"), 0U);
    EXPECT_TRUE(ask(open(), hello("", fmt::format(R"(sign_in_code: "{}")", card.code()))).has_error());
    EXPECT_EQ(refusal(open(), hello("stranger")), v1::ERROR_CODE_NOT_ADMITTED);
    reopen();
  }
  EXPECT_EQ(damage(), "");
}

TEST_F(Erase, FindsANameThatWasEnteredBeforeThePersonGotIt) {
  create("", R"(players: "ann" players: "bob" players: "quillon" players: "eve")");
  join("ann");
  order(R"(rename_player { name: "ann" new_name: "quillon" })");
  erase("ann");
  order("close_tournament { tournament_id: 1 finish: true }");
  EXPECT_THAT(files_with("quillon"), IsEmpty());
  EXPECT_EQ(damage(), "");
}

TEST_F(Erase, RefusesWhatIsNoPerson) {
  for (const char* name : {"", "two words", "anonymous@1", "house-easy", "perfect@anchor"}) {
    EXPECT_TRUE(order(fmt::format(R"(erase_player {{ name: "{}" }})", name)).has_error()) << name;
  }
  EXPECT_EQ(refusal(join("ann", R"(host_token: "host secret")"), R"(erase_player { name: "ann" })"),
            v1::ERROR_CODE_INVALID);
}

TEST_F(Erase, TakesAPlayerOutOfATournamentThatGoesOn) {
  create(R"(title: "for Ann-Marie, ann and Anna")", R"(players: "ann" players: "ann-marie" players: "quillon")");
  come("ann");
  come("ann-marie");
  EXPECT_THAT(erase("quillon", "dry_run: true").names(), ElementsAre("quillon"));
  EXPECT_EQ(erase("quillon").anonymous_name(), "anonymous@3");
  EXPECT_THAT(files_with("quillon"), IsEmpty());
  erase("ann");
  EXPECT_EQ(view().state(), v1::TOURNAMENT_STATE_FINISHED);
  EXPECT_EQ(view().rules().title(), "for Ann-Marie, anonymous@1 and Anna");
  EXPECT_EQ(table().front(), "1 ann-marie 4-0-0 0");
  EXPECT_EQ(damage(), "");
}

TEST_F(Erase, FindsANameThatOnlyAFinishedTournamentHolds) {
  create("", R"(players: "ann" players: "quillon")");
  order("close_tournament { tournament_id: 1 finish: true }");
  ASSERT_EQ(view().state(), v1::TOURNAMENT_STATE_FINISHED);
  erase("Quillon");
  EXPECT_THAT(files_with("quillon"), IsEmpty());
  EXPECT_THAT(as_text(view()), HasSubstr("anonymous@1"));
  EXPECT_EQ(damage(), "");
}

TEST_F(Erase, IsFinishedByTheNextStartAfterACrash) {
  join("quillon");
  send(join("", R"(host_token: "host secret")"), R"(erase_player { name: "quillon" })");
  edge->run_job(0);
  service->flush();
  edge->save(1);
  ASSERT_THAT(files_with("quillon"), Not(IsEmpty()));
  restart();
  EXPECT_THAT(files_with("quillon"), IsEmpty());
}

TEST_F(Erase, SaysSoWhileAnotherProgramKeepsTheTracesAlive) {
  join("quillon");
  {
    SQLite::Database reader(scratch.path("data/letterpile.db"));
    reader.exec("BEGIN; SELECT count(*) FROM players");
    EXPECT_THAT(order(R"(erase_player { name: "quillon" })").error().message(),
                HasSubstr("another program is reading"));
  }
  erase("quillon");
  EXPECT_THAT(files_with("quillon"), IsEmpty());
}

TEST_F(Erase, ListsTheCopiesAndDeletesOnlyThoseThatItIsAskedTo) {
  join("bob");
  back_up("a-before.db");
  join("quillon");
  back_up("b-with-quillon.db");
  back_up("c-replaced.db");
  back_up("d-damaged.db");
  std::filesystem::copy(scratch.path("b-with-quillon.db"), scratch.path("data/by-hand.db"));
  std::filesystem::create_hard_link(scratch.path("data/letterpile.db"), scratch.path("data/link.db"));
  scratch.write("c-replaced.db", "the notes of the host");
  std::filesystem::resize_file(scratch.path("d-damaged.db"), 200);
  reopen();

  EXPECT_THAT(copies(erase("quillon")),
              ElementsAre("b-with-quillon.db holds", "d-damaged.db unreadable", "by-hand.db holds"));
  back_up("e-after.db");
  EXPECT_THAT(copies(erase("nobody")),
              ElementsAre("b-with-quillon.db earlier", "d-damaged.db unreadable", "by-hand.db earlier"));
  for (const char* other : {"c-replaced.db", "data/letterpile.db", "data/link.db", "data/letterpile.db-wal", "data"}) {
    const auto both =
        fmt::format(R"(delete_copies {{ paths: "{}" paths: "{}" }})", scratch.path("a-before.db"), scratch.path(other));
    EXPECT_EQ(order(both).error().code(), v1::ERROR_CODE_INVALID) << other;
  }
  for (const char* name : {"b-with-quillon.db", "b-with-quillon.db", "d-damaged.db", "data/by-hand.db"}) {
    EXPECT_TRUE(delete_copy(name).has_ok()) << name;
  }
  EXPECT_THAT(copies(erase("quillon")), IsEmpty());
  EXPECT_THAT(files_with("quillon"), IsEmpty());
  EXPECT_TRUE(std::filesystem::exists(scratch.path("a-before.db")));
}

using EraseAuthor = OnDisk<LadderTest>;

TEST_F(EraseAuthor, RemovesTheProgramsAndKeepsTheRatingsOfOthers) {
  enter("quillon", "a secret plan");
  enter("bob", "second");
  enter("quillon", "second");
  work(worker, 30);
  const auto rating_of_bob = [&] {
    return as_text(ask(author("bob"), "get_version { number: 1 with_bundle: true }").version());
  };
  const std::string before = rating_of_bob();
  ASSERT_THAT(before, HasSubstr(R"(content: "second")"));
  ask(author("quillon"), submission("a secret draft"));

  const v1::Erasure erasure = erase("quillon@ladder");
  EXPECT_THAT(erasure.names(), ElementsAre("quillon", "quillon@ladder"));
  EXPECT_EQ(erasure.versions(), 3U);
  EXPECT_THAT(entries(), ElementsAre("bob 1"));
  EXPECT_EQ(rating_of_bob(), before);
  for (int run = 0; run < 2; ++run) {
    pass(2s);
    const std::vector<v1::Job> jobs = work(worker, 10);
    EXPECT_EQ(jobs.size(), 10U);
    EXPECT_TRUE(std::ranges::none_of(jobs, &v1::Job::has_build));
    EXPECT_THAT(files_with("quillon"), IsEmpty());
    EXPECT_THAT(files_with("a secret"), IsEmpty());
    reopen();
    worker = add_worker();
  }
  EXPECT_EQ(damage(), "");
}

TEST_F(EraseAuthor, CallsAChallengeOffAndLetsAFinalEnd) {
  for (const char* name : {"quillon", "bob", "eve"}) enter(name, fmt::format("the plan of {}", name));
  order("freeze_ladder {}");
  order("start_final { pairs: 2 }");
  work(worker, 2);
  add_worker(2);
  ASSERT_TRUE(ask(north = join("north"), R"(challenge { opponent: "quillon@ladder" })").has_offer());
  const std::uint32_t challenge = inbox[north].front().offer_closed().match_id();
  const ConnectionId idle_worker = north - 1;

  erase("quillon");
  EXPECT_EQ(match(challenge).outcome().reason(), v1::END_REASON_ABORTED);
  leave(idle_worker);
  pass(2s);
  work(worker, 6);
  for (int run = 0; run < 2; ++run) {
    const v1::Tournament final = order("get_final {}").final_standings().tournament();
    EXPECT_EQ(final.state(), v1::TOURNAMENT_STATE_FINISHED);
    EXPECT_EQ(final.standings(2).player().name(), "anonymous@1");
    EXPECT_THAT(files_with("quillon"), IsEmpty());
    reopen();
  }
}

}  // namespace
}  // namespace letterpile::test
