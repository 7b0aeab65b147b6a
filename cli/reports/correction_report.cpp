#include "cli/reports/correction_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/flags/tournament_date.hpp"
#include "cli/reports/json_line.hpp"

namespace letterpile::cli {

std::string format_erasure(const std::string& name, const v1::Erasure& erasure,
                           const std::vector<std::string>& deleted) {
  std::string what = printable(fmt::format("{}", fmt::join(erasure.names(), ", ")));
  if (erasure.versions() > 0) what += fmt::format(" and {} of their programs", counted(erasure.versions(), "version"));
  std::string text = erasure.names().empty()            ? fmt::format("the store does not hold {}\n", name)
                     : erasure.anonymous_name().empty() ? fmt::format("would erase {}\n", what)
                                                        : fmt::format("erased {}; their games stay under the name {}\n",
                                                                      what, printable(erasure.anonymous_name()));
  bool left = false;
  for (const v1::StoreCopy& copy : erasure.copies()) {
    const bool gone = std::ranges::count(deleted, copy.path()) > 0;
    const std::string state = gone                     ? "is deleted"
                              : copy.holds_name()      ? "holds the name"
                              : copy.problem().empty() ? "holds someone who was erased earlier"
                                                       : "cannot be read: " + printable(copy.problem());
    text += fmt::format("{} {} of {} {}\n", copy.migration() ? "the migration copy" : "the backup",
                        printable(copy.path()), format_date(copy.written_at()), state);
    left = left || (copy.holds_name() && !gone);
  }
  if (left) text += fmt::format("to delete the copies that hold it: letterpile admin erase {} --delete-copies\n", name);
  return text;
}

std::string erasure_json(const v1::Erasure& erasure, const std::vector<std::string>& deleted) {
  Json copies = Json::array();
  for (const v1::StoreCopy& copy : erasure.copies()) {
    copies.push_back({{"path", copy.path()},
                      {"migration", copy.migration()},
                      {"written_at", copy.written_at()},
                      {"holds_name", copy.holds_name()},
                      {"problem", or_null(copy.problem())},
                      {"deleted", std::ranges::count(deleted, copy.path()) > 0}});
  }
  return json_line({{"names", std::vector(erasure.names().begin(), erasure.names().end())},
                    {"anonymous_name", or_null(erasure.anonymous_name())},
                    {"versions", erasure.versions()},
                    {"copies", std::move(copies)}});
}

}  // namespace letterpile::cli
