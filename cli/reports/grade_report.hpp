// What `grade` prints.
#pragma once

#include "letterpile/v1/test_run.pb.h"
#include "local/grading/marks.hpp"
#include "local/grading/students.hpp"

namespace letterpile::cli {

struct Graded {
  local::Student student;
  local::Marks marks;
};

struct Grades {
  std::uint64_t seed = 0;
  std::vector<Graded> rows;
};

/// A table, and then what went wrong for each.
std::string format_grades(const Grades& grades);
std::string format_grades_csv(const Grades& grades, bool decimal_comma);
/// A line for each.
std::string grades_json(const Grades& grades);
/// For the student. It names no other.
std::string format_feedback(const Graded& row, std::uint64_t seed);
/// The same for a test run.
v1::Marks marks_message(const local::Marks& marks, std::uint64_t seed);

}  // namespace letterpile::cli
