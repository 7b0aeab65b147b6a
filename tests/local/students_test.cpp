// Whose files a download holds.
#include "local/grading/students.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Students : public testing::Test {
 protected:
  /// Makes the folder `class`, and `class.zip` of what it holds.
  void download(const Words& paths, const std::string& content = "") const {
    for (const std::string& path : paths) {
      std::filesystem::create_directories(std::filesystem::path(folder.path("class/" + path)).parent_path());
      folder.write("class/" + path, content);
    }
    Process({"python3", "-c", "import shutil, sys; shutil.make_archive(sys.argv[1], 'zip', sys.argv[1])",
             folder.path("class")})
        .finish();
  }

  /// `name|id|report|remark|files` for each.
  static Words rows(const Words& paths) {
    Words all;
    const local::Class found = local::find_students(paths).value();
    for (const local::Student& student : found.students) {
      Words files;
      const v1::Submit submission = student.read ? student.read().value_or(v1::Submit()) : v1::Submit();
      for (const v1::SourceFile& file : submission.files()) files.push_back(file.path());
      std::ranges::sort(files);
      all.push_back(fmt::format("{}|{}|{}|{}|{}", student.name, student.id, student.report_name, student.remark,
                                fmt::join(files, " ")));
    }
    return all;
  }

  /// The zip, the folder and the shell's list of the folder must agree.
  Words rows_in_every_form() const {
    Words listed;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path("class"))) listed.push_back(entry.path());
    std::ranges::sort(listed);
    Words zipped = rows({folder.path("class.zip")});
    EXPECT_EQ(rows({folder.path("class")}), zipped);
    EXPECT_EQ(rows(listed), zipped);
    return zipped;
  }

  Scratch folder;
};

TEST_F(Students, AreFoundInMoodlesFoldersAndPrefixes) {
  download({"Ann Lee_7_assignsubmission_file/src/a.py", "Ann Lee_7_assignsubmission_onlinetext/onlinetext.html",
            "Ann Lee_8_assignsubmission_file_/a-1.py", "Zoë Das_9_assignsubmission_file_my_bot.c",
            "Zoë Das_9_assignsubmission_file_my_bot.h"});
  EXPECT_THAT(rows_in_every_form(),
              ElementsAre("Ann Lee|7|Ann Lee_7_assignsubmission_file_feedback.txt||onlinetext.html src/a.py",
                          "Ann Lee|8|Ann Lee_8_assignsubmission_file_feedback.txt||a-1.py",
                          "Zoë Das|9|Zoë Das_9_assignsubmission_file_feedback.txt||my_bot.c my_bot.h"));
}

TEST_F(Students, AreFoundInCanvassNamesWithoutTheNumbersOfASecondHandIn) {
  download({"daszoe_LATE_9_9001_main-2.cpp", "daszoe_LATE_9_9002_note-2.hpp", "daszoe_LATE_9_9003_table-8.hpp",
            "leeann_7_9004_step-1.py", "leeann_7_9005_step-2.py", "raybob_8_link.html", "roe_6_9006_hw_1_234_a.py"},
           "#include \"table-8.hpp\"\n");
  EXPECT_THAT(
      rows_in_every_form(),
      ElementsAre("daszoe|9|daszoe_LATE_9_9001_feedback.txt|it was handed in late|main.cpp note.hpp table-8.hpp",
                  "leeann|7|leeann_7_9004_feedback.txt||step-1.py step-2.py",
                  "raybob|8|raybob_8_feedback.txt||link.html", "roe|6|roe_6_9006_feedback.txt||hw_1_234_a.py"));
}

TEST_F(Students, AreFoundInADownloadThatWasPackedAgainAndStrangersAreNamed) {
  download({"week 3/Ann_7_assignsubmission_file/a.py", "week 3/marks.csv", "__MACOSX/week 3/._marks.csv"});
  EXPECT_THAT(rows({folder.path("class.zip")}), ElementsAre("Ann|7|Ann_7_assignsubmission_file_feedback.txt||a.py"));
  EXPECT_THAT(local::find_students({folder.path("class.zip")}).value().notices,
              ElementsAre(HasSubstr("week 3/marks.csv is passed over"), HasSubstr("holds a class of 1")));
  EXPECT_THAT(rows({folder.path("class.zip"), folder.path("class")}).at(1),
              HasSubstr("feedback-2.txt|another row has the same id"));
}

TEST_F(Students, OnesProjectIsNoClass) {
  download({"main.py", "case_1_200_input.txt"});
  EXPECT_THAT(rows({folder.path("class.zip"), folder.path("class")}),
              ElementsAre("class||class.txt||", "class||class-2.txt||"));
}

}  // namespace
}  // namespace letterpile::test
