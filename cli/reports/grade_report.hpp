// What `grade` prints.
#pragma once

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

}  // namespace letterpile::cli
