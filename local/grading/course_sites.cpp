#include "local/grading/course_sites.hpp"

#include <algorithm>
#include <regex>
#include <utility>

namespace letterpile::local {
namespace {

/// No file system has longer names, and a regular expression's stack grows with its text.
constexpr size_t longest_site_name = 1'000;

/// `NAME_ID_assignsubmission_file`, as a folder, or with `_` and a file's name after it.
std::optional<SiteEntry> moodle_entry(const std::string& name) {
  static const std::regex form(R"(((.*?)_(\d+)_assignsubmission_[a-z]+)(?:_(.*))?)");
  std::smatch parts;
  if (!std::regex_match(name, parts, form)) return std::nullopt;
  return SiteEntry{parts[2], parts[3], parts[4], parts[4], parts.str(1) + "_"};
}

/// `name_[LATE_]USERID_FILEID_original.ext`. Typed text and a link have no file's number.
std::optional<SiteEntry> canvas_entry(const std::string& name) {
  static const std::regex form(R"(((.+?)_(LATE_|late_)?(\d+)_(?:\d{3,}_|(?=(?:text|link)\.html$)))(.+))");
  static const std::regex repeat(R"(-\d{1,2}((\.tar)?\.\w+)$)");
  std::smatch parts;
  if (!std::regex_match(name, parts, form)) return std::nullopt;
  return SiteEntry{parts[2], parts[4],        parts[5], std::regex_replace(parts.str(5), repeat, "$1"),
                   parts[1], parts[3].matched};
}

}  // namespace

std::vector<std::optional<SiteEntry>> read_site_names(const std::vector<std::string>& names) {
  // One student's files may look like Canvas's by chance, but never like Moodle's.
  for (const auto& [read, least] : {std::pair(&moodle_entry, size_t{1}), {&canvas_entry, names.size() / 2 + 1}}) {
    std::vector<std::optional<SiteEntry>> entries;
    entries.reserve(names.size());
    for (const std::string& name : names)
      entries.push_back(name.size() > longest_site_name ? std::nullopt : read(name));
    const auto known = std::ranges::count_if(entries, [](const auto& entry) { return entry.has_value(); });
    if (std::cmp_greater_equal(known, least)) return entries;
  }
  return {};
}

}  // namespace letterpile::local
