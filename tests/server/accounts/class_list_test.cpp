// Classes as teachers keep them.
#include "server/accounts/class_list.hpp"

#include <gmock/gmock.h>

namespace letterpile::server {
namespace {

using testing::HasSubstr;

/// `name=written` for each member, or the error.
std::string members_of(std::string_view text, const ClassListOptions& options = {}) {
  const auto list = parse_class_list(text, "c", options);
  if (!list) return list.error().message;
  std::string all;
  for (const ClassMember& member : list->members) all += fmt::format("|{}={}", member.name, member.written);
  return all.substr(1);
}

TEST(ClassList, MayBeOneNameALine) {
  for (const char* text : {"eva\nraj\n", "# 7b\r\n\"eva\",\r\n\r\n raj # late\r\n", "Username\neva\nraj",
                           ";eva;\n;raj;\n", "1,eva\n2,raj\n", "1. eva\n2. raj\n", "Class 7b\n\nPupil\neva\nraj\n"}) {
    EXPECT_EQ(members_of(text), "eva=eva|raj=raj") << text;
  }
  EXPECT_EQ(members_of("eva\nplayer\n1234\n"), "eva=eva|player=player|1234=1234");
}

TEST(ClassList, ATableGivesItsUsernames) {
  for (const char* text : {"username,firstname,lastname\neva,Eva,Roth\nraj,Raj,Das\n",
                           "Class 7b;;\n\nVorname;Name;Anmeldename\nEva;Roth;eva\n;;\nRaj;Das;raj\nTotal;;2\n",
                           "Full name\tUser name\tRole\nEva Roth\teva@example.org\tStudent\nRaj Das\traj\tStudent\n"}) {
    EXPECT_EQ(members_of(text), "eva=Eva Roth|raj=Raj Das") << text;
  }
}

TEST(ClassList, ANameIsMadeFromWhatIsWrittenAndTheHostIsTold) {
  EXPECT_EQ(members_of("\"First name\",\"Last name\",\"Email address\",Groups\nZoë,O'Neil,z@example.org,\n"),
            "Zoë.ONeil=Zoë O'Neil");
  EXPECT_EQ(members_of("Student,ID\n\"Roth, Eva\",7\n"), "Roth.Eva=Roth, Eva");
  EXPECT_EQ(members_of("Maria de los Angeles Fernandez Garcia\n"),
            "Maria.de.los.Angeles.Fernandez.G=Maria de los Angeles Fernandez Garcia");
  EXPECT_THAT(parse_class_list("name\nZo\xEB Das\n", "c", {"ISO-8859-1"}).value().notices,
              testing::ElementsAre("took 'name' on line 1 for a heading", "'Zoë Das' on line 2 has the name Zoë.Das"));
}

std::vector<std::string> ids_of(std::string_view text) {
  std::vector<std::string> ids;
  const ClassList list = parse_class_list(text, "c").value();
  ids.reserve(list.members.size());
  for (const ClassMember& member : list.members) ids.push_back(member.id);
  return ids;
}

TEST(ClassList, AGradebooksFurtherHeadingsAndTestStudentAreNotPeople) {
  const char* canvas =
      "Student,ID,SIS Login ID,Essay (3)\n,,,Muted\n    Points Possible,,,5.00\n\"Roth, Eva\",7,eva,4\n"
      "\"Student, Test\",9,5d0c,\n";
  EXPECT_EQ(members_of(canvas), "eva=Roth, Eva");
  EXPECT_THAT(ids_of(canvas), testing::ElementsAre("7"));
  EXPECT_THAT(parse_class_list(canvas, "c").value().warnings, testing::Contains(HasSubstr("Points Possible")));
  EXPECT_EQ(members_of("Student,ID,Essay\nPoints Possible,,5.00\n\"Roth, Eva\",7,4\n"), "Roth.Eva=Roth, Eva");
  const char* google = "Last Name,First Name,Email Address,Essay\nDate,,,\nPoints,,,100\nRoth,Eva,eva@example.org,80\n";
  EXPECT_EQ(members_of(google), "Eva.Roth=Eva Roth");
  EXPECT_THAT(ids_of(google), testing::ElementsAre("eva@example.org"));
}

TEST(ClassList, SomeoneWithoutAnIdIsStillAPerson) {
  for (const char* text : {"name,email\nEva Roth,\nRaj Das,raj@example.org\n",
                           "first name,surname,email,mark\nEva,Roth,,9\nRaj,Das,raj@example.org,8\n",
                           "name,id,email\nEva Roth,,\nRaj Das,,\n"}) {
    EXPECT_EQ(members_of(text), "Eva.Roth=Eva Roth|Raj.Das=Raj Das") << text;
  }
}

TEST(ClassList, ARosterHasThoseWhoHaveLinkedNoAccount) {
  const char* text = "identifier,github_username,github_id,name\neva@example.org,,,\nraj@example.org,rd,5,Raj Das\n";
  EXPECT_EQ(members_of(text), "eva=eva@example.org|raj=Raj Das");
  EXPECT_THAT(ids_of(text), testing::ElementsAre("eva@example.org", "raj@example.org"));
  EXPECT_EQ(members_of("Identifier,Full name,Email address\nParticipant 4,Eva Roth,e@example.org\n"),
            "Eva.Roth=Eva Roth");
}

TEST(ClassList, ColumnsThatAreNotKnownAreAskedFor) {
  EXPECT_EQ(members_of("Nome,Sobrenome\nEva,Roth\nEva,Das\n"), "Eva.Roth=Eva Roth|Eva.Das=Eva Das");
  for (const char* text : {"Sukunimi;Etunimi\nRoth;Eva\n", "7b\n\nID,Sukunimi,Etunimi\n4,Roth,Eva\n"}) {
    EXPECT_THAT(members_of(text), HasSubstr("--name-column")) << text;
    EXPECT_EQ(members_of(text, {.name_columns = {"etunimi", "Sukunimi"}}), "Eva.Roth=Eva Roth") << text;
    EXPECT_THAT(members_of(text, {.name_columns = {"Nimi"}}), HasSubstr("no row at the top has the heading 'Nimi'"));
  }
  EXPECT_EQ(members_of("Roth,Eva,7b\n", {.name_columns = {"2", "1"}}), "Eva.Roth=Eva Roth");
  EXPECT_THAT(parse_class_list("Name,Efternamn\nEva,Roth\nRaj,Das\n", "c").value().warnings,
              testing::ElementsAre(HasSubstr("if the column 'Efternamn' has the rest")));
  EXPECT_THAT(parse_class_list("Name,Role\nEva,Pupil\nRaj,Pupil\n", "c").value().warnings, testing::IsEmpty());
}

TEST(ClassList, TwoRowsAreOnePersonOnlyIfSomethingSaysSo) {
  EXPECT_THAT(members_of("Eva\nRaj\nEVA\n"), HasSubstr("c:3: this line and line 1 both give the name EVA"));
  EXPECT_THAT(members_of("name,group\nEva,a\nEva,a\n"), HasSubstr("both give"));
  EXPECT_THAT(members_of("name,id\nEva,1\nEva,2\n"), HasSubstr("both give"));
  EXPECT_EQ(members_of("name,id,group\nEva,1,a\nEva,1,b\n"), "Eva=Eva");
  EXPECT_EQ(members_of("username\neva\neva\n"), "eva=eva");
  EXPECT_EQ(members_of("eva\nraj\nEVA\n", {.names_only = true}), "eva=eva|raj=raj");
}

TEST(ClassList, ItsEncodingIsNeverGuessed) {
  EXPECT_THAT(members_of("eva\n\xA3ukasz\n"), testing::AllOf(HasSubstr("c:2: "), HasSubstr("--encoding")));
  EXPECT_EQ(parse_class_list("\xA3ukasz\n", "c", {"Windows-1250"}).value().members.at(0).name, "Łukasz");
}

TEST(ClassList, WhatIsUnclearIsRefused) {
  EXPECT_THAT(members_of("eva,Student\nraj,Student\n"), HasSubstr("c:1: 'eva,Student' has several cells"));
  EXPECT_THAT(members_of("name,group\nEva Roth,a\nEva Roth,b\n"), HasSubstr("c:3: this line and line 2 both give"));
  EXPECT_THAT(members_of("email\neva@example.org\neva@example.com\n"), HasSubstr("both give the name eva"));
  EXPECT_THAT(members_of("eva\n=SUM(A1)\n"), HasSubstr("c:2: the name"));
  EXPECT_THAT(members_of("username\n"), HasSubstr("holds no name"));
  EXPECT_THAT(members_of("PK\3\4"), HasSubstr("workbook"));
}

}  // namespace
}  // namespace letterpile::server
