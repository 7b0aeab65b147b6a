// The console's sessions, the record of actions, word lists and backups.
#include "server/check.hpp"
#include "tests/server/accounts/accounts_fixture.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

class Console : public AccountsTest {
 protected:
  std::string make_link() {
    const std::string link = as_host("make_console_link {}").console_link().link();
    EXPECT_THAT(link, testing::StartsWith("/console#"));
    return link.substr(link.find('#') + 1);
  }

  v1::ServerMessage open_link(const std::string& link, const std::string& token = "the browser's own secret") {
    return greet(fmt::format(R"(console_link: "{}" console_token: "{}")", link, token));
  }

  v1::ServerMessage come_back() { return greet(R"(console_token: "the browser's own secret")"); }

  /// "REQUEST PLAYERS... DETAILS..." for each, oldest first.
  std::vector<std::string> record() {
    std::vector<std::string> lines;
    const v1::HostActions page = as_host("list_host_actions {}").host_actions();
    for (const v1::HostAction& action : page.actions()) {
      std::string line = action.request();
      for (const std::string& name : action.players()) line += " " + name;
      for (const std::string& detail : action.details()) line += " " + detail;
      lines.insert(lines.begin(), line + (action.failed() ? " (failed)" : ""));
    }
    return lines;
  }

  void upload(const std::string& text) {
    ASSERT_TRUE(as_host(fmt::format(R"(upload_part {{ key: "file" data: "{}" }})", text)).has_ok());
  }
};

TEST_F(Console, ALinkWorksOnceAndItsSessionOutlivesARestartButNotItsTime) {
  options.join_code = "sesame";
  const std::string link = make_link();
  EXPECT_EQ(verdict(greet(fmt::format(R"(console_token: "{}")", link))), "FORBIDDEN");
  EXPECT_EQ(verdict(open_link(link, "short")), "INVALID");
  EXPECT_EQ(open_link(link).welcome().console_session().expires_at(), edge->today + 12 * 3600);
  EXPECT_TRUE(open_link(link).has_welcome());
  restart();
  EXPECT_EQ(verdict(open_link(link, "an onlooker's own secret")), "FORBIDDEN");
  EXPECT_EQ(verdict(open_link("the browser's own secret", "an onlooker's own secret")), "FORBIDDEN");
  ASSERT_TRUE(come_back().has_welcome());
  const ConnectionId console = last_connection;
  EXPECT_TRUE(ask(console, "list_accounts {}").has_accounts());
  edge->today += 12 * 3600;
  EXPECT_EQ(verdict(come_back()), "FORBIDDEN");
  pass(1ms);
  EXPECT_TRUE(closed.contains(console));
}

TEST_F(Console, ALinkThatWaitsTooLongIsRefused) {
  const std::string link = make_link();
  edge->today += 15 * 60;
  EXPECT_EQ(verdict(open_link(link)), "FORBIDDEN");
}

TEST_F(Console, CannotProlongItselfNorWriteFiles) {
  open_link(make_link());
  const ConnectionId console = last_connection;
  EXPECT_EQ(refusal(console, "make_console_link {}"), v1::ERROR_CODE_FORBIDDEN);
  const Scratch scratch;
  EXPECT_EQ(refusal(console, fmt::format(R"(backup {{ path: "{}" }})", scratch.path("copy"))),
            v1::ERROR_CODE_FORBIDDEN);
}

TEST_F(Console, EndsWhenItIsRevokedOrTheHostsTokenIsReplaced) {
  open_link(make_link());
  const ConnectionId console = last_connection;
  EXPECT_TRUE(ask(console, "revoke_console_session { id: 1 }").has_ok());
  EXPECT_TRUE(closed.contains(console));
  restart();
  EXPECT_EQ(verdict(come_back()), "FORBIDDEN");
  EXPECT_TRUE(as_host("revoke_console_session { id: 1 }").has_ok());
  const std::string waiting = make_link();
  EXPECT_EQ(as_host("list_console_sessions {}").console_sessions().sessions(0).id(), 2U);
  as_host("revoke_console_session { all: true }");
  EXPECT_EQ(verdict(open_link(waiting)), "FORBIDDEN");
  ASSERT_TRUE(open_link(make_link()).has_welcome());
  options.host_token = "another host secret";
  restart();
  EXPECT_EQ(verdict(come_back()), "FORBIDDEN");
}

TEST_F(Console, RecordsWhatChangesWithPlayersByIdAndNoText) {
  join("ann");
  open_link(make_link());
  const ConnectionId console = last_connection;
  edge->today += 5;
  const server::Date then = edge->today;
  ask(console, "list_accounts {}");
  ask(console, R"(set_ban { name: "nobody" banned: true })");
  ask(console, R"(enrol { file: "bob" dry_run: true })");
  ask(console,
      R"(create_tournament { rules { title: "ann's cup" format: TOURNAMENT_FORMAT_ROUND_ROBIN pairs: 2 } players: ["ann", "cy"] })");
  ask(console, R"(enrol { file: "b*b" })");
  ask(console, R"(set_ban { name: "ann" banned: true })");
  ask(console, R"(rename_player { name: "ann" new_name: "zoe" })");
  restart();
  EXPECT_THAT(record(), ElementsAre("make_console_link", "create_tournament zoe format=round_robin pairs=2",
                                    "enrol (failed)", "set_ban zoe banned", "rename_player zoe"));
  const v1::HostAction action = as_host("list_host_actions { before_id: 5 }").host_actions().actions(0);
  EXPECT_EQ(action.id(), 4U);
  EXPECT_EQ(action.at(), then);
  EXPECT_EQ(action.console_session(), 1U);
}

TEST_F(Console, AnUploadedListIsReportedOfferedAndKept) {
  upload(R"(word;points\nsa;2\nse;4\n)");
  const std::string rest = R"(upload_part { key: "file" offset: 22 data: "re;1\nare;3\ntwo words;3\n" })";
  as_host(rest);
  as_host(rest);
  EXPECT_EQ(verdict(as_host(R"(upload_part { key: "file" offset: 99 data: "x" })")), "NOT_FOUND");
  const v1::WordListReport report = as_host(R"(add_word_list { key: "file" dry_run: true })").word_list_report();
  EXPECT_EQ(report.kept(), 4U);
  EXPECT_EQ(report.alphabet(), "AERS");
  EXPECT_THAT(report.columns(), HasSubstr("scores in column 2"));
  EXPECT_THAT(report.notices(), testing::Contains(HasSubstr("two words")));
  EXPECT_THAT(greet("").welcome().dictionaries(), ElementsAre("english"));

  const std::string add = R"(add_word_list { key: "file" list_name: "tiny" options { score_scale: 10 } })";
  EXPECT_EQ(as_host(add).word_list_report().words(0).score(), 20);
  EXPECT_TRUE(as_host(add).has_word_list_report());
  EXPECT_THAT(as_host(R"(add_word_list { key: "file" list_name: "tiny" })").error().message(), HasSubstr("already"));
  EXPECT_THAT(as_host(R"(add_word_list { key: "file" list_name: "english" })").error().message(), HasSubstr("already"));
  restart();
  EXPECT_THAT(greet("").welcome().dictionaries(), ElementsAre("english", "tiny"));
  as_host(
      R"(create_tournament { rules { deal { dictionary: "tiny" kind: DEAL_KIND_RANDOM letters: 4 all_words: true } } })");
  come("ann");
  come("bob");
  EXPECT_THAT(as_text(match().deal()), HasSubstr("score: 40"));
  const std::string remove = R"(remove_word_list { list_name: "tiny" })";
  EXPECT_THAT(as_host(remove).error().message(), HasSubstr("a tournament"));
  close_entries();
  lose("ann");
  lose("ann");
  EXPECT_TRUE(as_host(remove).has_ok());
  EXPECT_TRUE(as_host(remove).has_ok());
  restart();
  EXPECT_EQ(as_host("list_word_lists {}").word_lists().lists_size(), 1);
}

TEST_F(Console, AListThatCannotBeUsedIsRefusedWithTheReason) {
  const auto why = [&](const std::string& fields) {
    return as_host(fmt::format(R"(add_word_list {{ key: "file" {} }})", fields)).error().message();
  };
  upload("");
  EXPECT_THAT(why("dry_run: true"), HasSubstr("the file"));
  upload(R"(sa\nse\n)");
  EXPECT_THAT(why(R"(list_name: "../x")"), HasSubstr("needs a name"));
  EXPECT_THAT(why(R"(list_name: "x" options { word_column: 4000000000 })"), HasSubstr("column"));
  EXPECT_THAT(why(R"(list_name: "x" options { encoding: "none such" })"), HasSubstr("none such"));
  EXPECT_EQ(verdict(as_host(R"(upload_part { key: "file" offset: 4294967295 data: "xx" })")), "TOO_LARGE");
  pass(server::transfer_time);
  EXPECT_THAT(why(R"(list_name: "x")"), HasSubstr("upload it again"));
}

TEST_F(Console, ADownloadedBackupIsAWholeStoreWithoutACardsSecrets) {
  std::string names;
  for (int number = 0; number < 500; ++number) names += fmt::format(R"(pupil{}\n)", number);
  const v1::Card card = enrol(names).cards(0);
  const v1::BackupFile file = as_host("prepare_backup {}").backup_file();
  ASSERT_GT(file.size(), server::bytes_in_a_backup_part);
  const auto part = [&](size_t offset) {
    return as_host(fmt::format(R"(get_backup_part {{ id: "{}" offset: {} }})", file.id(), offset));
  };
  std::string bytes;
  for (std::string more; !(more = part(bytes.size()).backup_part().data()).empty();) bytes += more;
  EXPECT_EQ(bytes.size(), file.size());
  const Scratch scratch;
  EXPECT_EQ(server::check_store(scratch.write("copy.db", bytes)).value().players, 500U);
  for (const std::string& secret : {card.token(), card.code(), options.host_token}) {
    EXPECT_EQ(bytes.find(secret), std::string::npos) << secret;
  }
  pass(server::transfer_time);
  EXPECT_EQ(verdict(part(0)), "NOT_FOUND");
}

}  // namespace
}  // namespace letterpile::test
