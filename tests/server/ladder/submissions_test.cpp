// Handing programs in, their versions, and who may see what.
#include "tests/server/ladder/ladder_fixture.hpp"

namespace letterpile::test {
namespace {

using testing::Each;
using testing::Not;

using Submitting = LadderTest;

TEST_F(Submitting, IsRefusedByAServerWithoutALadder) {
  options.ladder.reset();
  EXPECT_THAT(ask(author("ann"), submission("first")).error().message(), HasSubstr("--ladder"));
  EXPECT_EQ(refusal(open(), hello("", R"(worker_token: "worker secret")")), v1::ERROR_CODE_FORBIDDEN);
}

TEST_F(Submitting, WaitsForAWorkerThroughARestart) {
  EXPECT_EQ(ask(author("ann"), submission("first")).version().state(), v1::VERSION_STATE_WAITING);
  restart();
  const ConnectionId ann = author("ann");
  send(ann, "get_version { number: 1 wait: true }");
  settle();
  EXPECT_THAT(inbox[ann], IsEmpty());
  EXPECT_THAT(entries(), IsEmpty());
  work(add_worker(), 1);
  const v1::Version version = inbox[ann].at(0).version();
  EXPECT_EQ(version.state(), v1::VERSION_STATE_ACCEPTED);
  EXPECT_EQ(version.language(), "script");
  EXPECT_EQ(version.log(), "it passed the check\n");
  EXPECT_THAT(entries(), ElementsAre("ann 1"));
}

TEST_F(Submitting, ABrokenVersionLeavesTheEarlierOneOnTheLadder) {
  enter("ann", "first");
  const v1::Version broken = enter("ann", "broken");
  EXPECT_EQ(broken.state(), v1::VERSION_STATE_REJECTED);
  EXPECT_THAT(broken.log(), HasSubstr("error: it is broken"));
  EXPECT_THAT(entries(), ElementsAre("ann 1"));
  EXPECT_EQ(refusal(author("ann"), "choose_version { number: 2 }"), v1::ERROR_CODE_INVALID);
}

TEST_F(Submitting, TheSameFilesMakeNoSecondVersion) {
  const ConnectionId ann = author("ann");
  EXPECT_EQ(ask(ann, submission("first")).version().number(), 1U);
  EXPECT_EQ(ask(ann, submission("first")).version().number(), 1U);
  work(worker = add_worker(), 1);
  enter("ann", "second");
  EXPECT_EQ(enter("ann", "first").number(), 1U);
  EXPECT_THAT(entries(), ElementsAre("ann 1"));
  EXPECT_EQ(ask(ann, "list_versions {}").versions().versions_size(), 2);
}

TEST_F(Submitting, TheLastOneHandedInCountsWhicheverIsBuiltFirst) {
  worker = add_worker(2);
  const ConnectionId ann = author("ann");
  ask(ann, submission("first"));
  ask(ann, submission("second"));
  const v1::Job earlier = next_job(worker).value();
  work(worker, 1);
  finish(worker, result_of(worker, earlier));
  EXPECT_THAT(entries(), ElementsAre("ann 2"));
  restart();
  EXPECT_THAT(entries(), ElementsAre("ann 2"));
}

TEST_F(Submitting, AnAuthorWithdrawsAndGoesBack) {
  enter("ann", "first");
  edge->today += 60;
  enter("ann", "second");
  const ConnectionId ann = author("ann");
  ask(ann, "choose_version {}");
  ask(ann, "choose_version {}");
  EXPECT_THAT(entries(), IsEmpty());
  EXPECT_TRUE(ask(ann, "choose_version { number: 1 }").versions().versions(1).current());
  EXPECT_THAT(entries(), ElementsAre("ann 1"));
  const auto series = ask(ann, "get_ladder_history {}").ladder_history().series(0);
  std::vector<std::uint32_t> versions;
  for (const v1::RatingPoint& point : series.points()) versions.push_back(point.version());
  EXPECT_THAT(versions, ElementsAre(1, 2, 0, 1));
  EXPECT_EQ(series.points(1).at() - series.points(0).at(), 60U);
}

TEST_F(Submitting, HasALimitForEachHourThatOutlastsARestart) {
  options.limits.submissions_per_hour = 2;
  enter("ann", "first");
  enter("ann", "second");
  restart();
  const ConnectionId ann = author("ann");
  const v1::Error error = ask(ann, submission("third")).error();
  EXPECT_EQ(error.code(), v1::ERROR_CODE_LIMIT);
  EXPECT_THAT(error.message(), HasSubstr("try again in 60 minutes"));
  EXPECT_TRUE(ask(ann, "choose_version {}").has_versions());
  EXPECT_TRUE(ask(author("bob"), submission("third")).has_version());
  edge->today += 3600;
  EXPECT_EQ(ask(ann, submission("third")).version().number(), 3U);
}

TEST_F(Submitting, ABadBundleIsRefusedAndMakesNoVersion) {
  const ConnectionId ann = author("ann");
  EXPECT_THAT(ask(ann, R"(submit { files { path: "../x.py" } })").error().message(), HasSubstr("leads out"));
  EXPECT_THAT(ask(ann, R"(submit { files { path: "x.py" } language: "a b" })").error().message(),
              HasSubstr("language"));
  EXPECT_EQ(ask(ann, "list_versions {}").versions().versions_size(), 0);
}

TEST_F(Submitting, AProgramInNoKnownLanguageIsRejected) {
  worker = add_worker();
  const ConnectionId ann = author("ann");
  ask(ann, submission("first"));
  ask(worker, fmt::format(R"(finish_job {{ job_id: {} build {{ log: "no \033language\377" }} }})",
                          next_job(worker).value().job_id()));
  const v1::Version version = ask(ann, "get_version { number: 1 }").version();
  EXPECT_EQ(version.state(), v1::VERSION_STATE_REJECTED);
  EXPECT_EQ(version.log(), R"(no \x1blanguage\xff)");
}

TEST_F(Submitting, WaitsForItsLanguageAndTheHostIsTold) {
  const ConnectionId with_c = add_worker(1, {"c"});
  ask(author("ann"), submission("first"));
  ASSERT_TRUE(next_job(with_c));
  ask(host(), "freeze_ladder {}");
  restart();
  const ConnectionId ann = author("ann");
  send(ann, "get_version { number: 1 wait: true until_trouble: true }");
  send(ann, "get_version { number: 1 wait: true }");
  worker = add_worker();
  const v1::Job job = next_job(worker).value();
  EXPECT_EQ(job.build().known_languages(0).extensions(0), ".c");
  ask(worker,
      fmt::format(R"(finish_job {{ job_id: {} build {{ language: "c" language_missing: true }} }})", job.job_id()));
  ASSERT_EQ(inbox[ann].size(), 1U);
  EXPECT_EQ(inbox[ann][0].version().trouble(), "waits for a worker with the language c");
  EXPECT_EQ(warnings(), "version 1 of ann waits for a worker with the language c");
  pass(1h);
  EXPECT_FALSE(next_job(worker));
  work_once("c");
  EXPECT_EQ(inbox[ann].at(1).version().state(), v1::VERSION_STATE_ACCEPTED);
  EXPECT_TRUE(inbox[ann].at(1).version().frozen());
}

TEST_F(Submitting, APersonIsOneAuthorUnderAllTheirNames) {
  options.limits.submissions_per_hour = 3;
  const std::string token = ask(host(), R"(enrol { file: "ann" })").enrolment().cards(0).token();
  const auto as = [&](const std::string& name) {
    const ConnectionId connection = open();
    const auto reply =
        ask(connection, fmt::format(R"(hello {{ protocol_version: 1 name: "{}" token: "{}" }})", name, token));
    EXPECT_TRUE(reply.has_welcome()) << reply.DebugString();
    return connection;
  };
  for (const std::string name : {"ann", "ann-1", "ann-2"}) {
    ask(as(name), submission(name));
    work_once();
  }
  EXPECT_THAT(ask(as("ann-3"), submission("more")).error().message(), HasSubstr("3 versions an hour"));
  ask(host(), "freeze_ladder {}");
  restart();
  EXPECT_THAT(entries(), ElementsAre("ann-2 1"));
  EXPECT_EQ(ask(host(), "list_entries { frozen: true }").versions().versions_size(), 1);
  EXPECT_EQ(ask(as("ann-1"), "get_version { number: 1 with_bundle: true }").version().bundle().files(0).content(),
            "ann-1");
}

TEST_F(Submitting, JunkTakesNoPlaceOnTheLadder) {
  worker = add_worker();
  for (size_t name = 0; name < server::most_ladder_authors; ++name) {
    ASSERT_EQ(enter(fmt::format("junk{}", name), "broken").state(), v1::VERSION_STATE_REJECTED);
  }
  EXPECT_EQ(enter("ann", "first").state(), v1::VERSION_STATE_ACCEPTED);
}

TEST_F(Submitting, LargeProgramsCountAgainstTheStoreAndTheHostFreesOldOnes) {
  options.limits.stored_mb_per_day = 8;
  const auto large = [](int number) { return fmt::format("{:x<500000}", number); };
  int taken = 0;
  while (taken < 30 && enter("ann", large(taken)).state() == v1::VERSION_STATE_ACCEPTED) ++taken;
  EXPECT_THAT(taken, testing::AllOf(testing::Gt(1), testing::Lt(8)));
  EXPECT_THAT(ask(author("ann"), submission(large(taken))).error().message(), HasSubstr("--max-stored"));
  EXPECT_TRUE(ask(author("bob"), submission("first")).has_version());

  const std::string removal = fmt::format("remove_versions {{ submitted_before: {} ", edge->today + 1);
  EXPECT_EQ(ask(host(), removal + "dry_run: true }").removed_versions().versions(), taken - 1U);
  EXPECT_EQ(ask(host(), removal + "}").removed_versions().versions(), taken - 1U);
  restart();
  const ConnectionId ann = author("ann");
  EXPECT_TRUE(ask(ann, "get_version { number: 1 }").version().removed());
  EXPECT_THAT(ask(ann, "choose_version { number: 1 }").error().message(), HasSubstr("removed"));
  const auto kept = ask(ann, fmt::format("get_version {{ number: {} with_bundle: true }}", taken)).version();
  EXPECT_EQ(kept.bundle().files(0).content(), large(taken - 1));
}

TEST_F(Submitting, TheProgramPlaysUnderANameOfItsOwn) {
  const ConnectionId playing = join("ann");
  enter("ann", "first");
  work(worker, 1);
  EXPECT_THAT(events(playing), IsEmpty());
  EXPECT_FALSE(ask(open(), hello("ann", "read_only: true")).welcome().you().bot());
  EXPECT_EQ(match(1).first().player().name(), "ann@ladder");
  EXPECT_TRUE(match(1).first().player().bot());
  EXPECT_EQ(refusal(open(), hello("ann@ladder")), v1::ERROR_CODE_BAD_NAME);
}

TEST_F(Submitting, ABannedAuthorLeavesTheLadder) {
  enter("ann", "first");
  ask(host(), R"(set_ban { name: "ann" banned: true })");
  pass(1s);
  EXPECT_THAT(entries(), IsEmpty());
}

class LadderPrivacy : public LadderTest {
 protected:
  /// Gives a match between the two.
  std::uint32_t let_ann_meet_bob() {
    enter("ann", "secret of ann");
    enter("bob", "secret of bob");
    while (work(worker, 1).size() == 1) {
      const server::MatchRecord last = stored_games().front().record;
      if (last.players.first.name.ends_with("@ladder") && last.players.second.name.ends_with("@ladder")) return last.id;
    }
    throw std::runtime_error("they never met");
  }
};

TEST_F(LadderPrivacy, SourceIsForItsAuthorAndTheHost) {
  enter("ann", "secret of ann");
  const std::string request = R"(get_version { author: "ann" number: 1 with_bundle: true })";
  for (const ConnectionId allowed : {author("ann"), host()}) {
    EXPECT_EQ(ask(allowed, request).version().bundle().files(0).content(), "secret of ann");
  }
  const std::string by_hash = fmt::format(R"(get_bundle {{ hash: "{}" }})", ask(host(), request).version().hash());
  for (const ConnectionId other : {author("bob"), join("")}) {
    EXPECT_EQ(refusal(other, request), v1::ERROR_CODE_FORBIDDEN);
    EXPECT_EQ(refusal(other, by_hash), v1::ERROR_CODE_FORBIDDEN);
    EXPECT_EQ(refusal(other, R"(choose_version { author: "ann" })"), v1::ERROR_CODE_FORBIDDEN);
  }
}

TEST_F(LadderPrivacy, StandardErrorIsForItsAuthorAndTheHost) {
  const std::string request = fmt::format("get_game_log {{ match_id: {} }}", let_ann_meet_bob());
  const auto errors = [&](ConnectionId connection) {
    std::vector<std::string> all;
    const v1::GameLog log = ask(connection, request).game_log();
    for (const v1::LoggedTurn& turn : log.turns()) all.push_back(fmt::format("{} {}", turn.cpu_ms(), turn.errors()));
    return all;
  };
  EXPECT_EQ(errors(author("ann")), std::vector<std::string>(3, "7 secret of ann thinks\n"));
  EXPECT_EQ(errors(author("bob")), std::vector<std::string>(3, "7 secret of bob thinks\n"));
  EXPECT_EQ(errors(host()).size(), 6U);
  EXPECT_EQ(refusal(author("eve"), request), v1::ERROR_CODE_FORBIDDEN);
  EXPECT_EQ(refusal(join(""), request), v1::ERROR_CODE_FORBIDDEN);
}

TEST_F(LadderPrivacy, NoPublicReplyHoldsEither) {
  const std::uint32_t id = let_ann_meet_bob();
  std::vector<std::string> replies;
  for (const std::string& request : std::vector<std::string>{
           "get_ladder {}", "get_ladder_history {}", "get_history {}", R"(list_versions { author: "ann" })",
           R"(list_version_games { author: "ann" number: 1 })", fmt::format("get_match {{ match_id: {} }}", id),
           fmt::format("get_analysis {{ match_id: {} }}", id)}) {
    const v1::ServerMessage reply = ask(join(""), request);
    EXPECT_FALSE(reply.has_error()) << request;
    replies.push_back(reply.SerializeAsString());
  }
  EXPECT_THAT(replies, Each(Not(testing::AnyOf(HasSubstr("secret"), HasSubstr("passed the check")))));
}

TEST_F(LadderPrivacy, AWorkersTokenNeedsNoJoinCodeAndTakesNoName) {
  options.join_code = "maple";
  EXPECT_TRUE(ask(open(), hello("", R"(worker_token: "worker secret")")).has_welcome());
  EXPECT_EQ(refusal(open(), hello("", R"(worker_token: "host secret")")), v1::ERROR_CODE_FORBIDDEN);
  EXPECT_EQ(refusal(open(), hello("ann", R"(worker_token: "worker secret")")), v1::ERROR_CODE_INVALID);
}

}  // namespace
TEST_F(Submitting, TheEntriesSayWhyEachPersonHasNone) {
  enter("ada", "first");
  enter("bob", "first");
  ask(author("bob"), "choose_version {}");
  enter("cyd", "first");
  ask(host(), R"(set_ban { name: "cyd" banned: true })");
  leave(worker);
  ask(author("dan"), submission("first"));
  ask(host(), R"(enrol { file: "eve" })");
  const v1::Versions list = ask(host(), "list_entries { everyone: true }").versions();
  std::vector<std::string> problems;
  for (const v1::Entrant& entrant : list.entrants()) problems.push_back(entrant.name() + ": " + entrant.problem());
  EXPECT_THAT(problems,
              testing::ElementsAre("ada: ", "bob: version 1 was withdrawn", "cyd: version 1 is kept out by the host",
                                   "dan: version 1 still waits for its build", "eve: nothing was handed in"));
  EXPECT_EQ(list.versions_size(), 4);
  EXPECT_EQ(ask(host(), "list_entries {}").versions().versions_size(), 1);
}

}  // namespace letterpile::test
