// Classes as teachers keep them.
#include "server/accounts/class_list.hpp"

#include <gmock/gmock.h>

namespace letterpile::server {
namespace {

using testing::HasSubstr;

/// `name=written` for each member, or the error.
std::string members_of(std::string_view text) {
  const auto list = parse_class_list(text, "c");
  if (!list) return list.error().message;
  std::string all;
  for (const ClassMember& member : list->members) all += fmt::format("|{}={}", member.name, member.written);
  return all.substr(1);
}

TEST(ClassList, MayBeOneNameALine) {
  for (const char* text :
       {"eva\nraj\n", "# 7b\r\n\"eva\",\r\n\r\n raj # late\r\n", "Username\neva\nraj", ";eva;\n;raj;\n",
        "1,eva\n2,raj\n", "1. eva\n2. raj\n", "eva\nraj\nEVA\n", "Class 7b\n\nPupil\neva\nraj\n"}) {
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
  EXPECT_THAT(parse_class_list("name\nZo\xEB Das\n", "c", "ISO-8859-1").value().notices,
              testing::ElementsAre("took 'name' on line 1 for a heading", "'Zoë Das' on line 2 has the name Zoë.Das"));
}

TEST(ClassList, ItsEncodingIsNeverGuessed) {
  EXPECT_THAT(members_of("eva\n\xA3ukasz\n"), testing::AllOf(HasSubstr("c:2: "), HasSubstr("--encoding")));
  EXPECT_EQ(parse_class_list("\xA3ukasz\n", "c", "Windows-1250").value().members.at(0).name, "Łukasz");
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
