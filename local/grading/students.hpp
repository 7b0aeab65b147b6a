// Says whose files the paths given to `grade` hold: one student's each, or a whole class's, as a course site or the
// ladder gives them. Which of a student's files make the program is for `gather_project` to say.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "letterpile/v1/ladder.pb.h"

namespace letterpile::local {

struct Student {
  std::string name;
  /// Where their files are. Inside a zip, it goes on as if that were a folder.
  std::string path;
  std::string full_name;
  std::string id;
  /// What the teacher should know of the hand-in, such as that it was late.
  std::string remark;
  /// What to call their report: a file's name that no other student has, and that their course site takes back.
  std::string report_name;
  /// Not set if `path` is all theirs, and is to be read like any other submission.
  std::function<Result<v1::Submit>()> read;
  /// A zip is unpacked in one pass if its students are read in this order.
  size_t place = 0;
  /// Once their files are chosen: which starts the program, and what was left out. Safe to print.
  std::vector<std::string> notes;
  /// The file that started their program on the ladder, if it had several.
  std::string start;
};

struct Class {
  std::vector<Student> students;
  /// For the teacher: what was taken for a class, and what was passed over. Safe to print.
  std::vector<std::string> notices;
};

/// It fails if there is nothing at a path, which is the teacher's slip and not an author's.
Result<Class> find_students(const std::vector<std::string>& paths);

/// Lists the entrants beside the folders of the ladder's download, and makes an empty folder for each who has none.
/// `starts` has the `start` of each author.
Result<void> write_roll(const v1::Versions& entries, std::map<std::string, std::string> starts,
                        const std::string& folder);

}  // namespace letterpile::local
