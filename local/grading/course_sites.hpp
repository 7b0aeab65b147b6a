// How course sites name each student's files in the download of a whole class.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace letterpile::local {

/// What the name of a file or folder at the top of a download says.
struct SiteEntry {
  std::string student;
  /// The site's number for the student.
  std::string id;
  /// What the student called the file. Empty for a folder of their files.
  std::string original;
  /// `original` without the `-1` that Canvas adds at a second hand-in.
  std::string unnumbered;
  /// A file whose name starts so is one that the site takes back for this student.
  std::string prefix;
  bool late = false;
};

/// One for each of `names`, with nothing for a stranger among them. Empty if these are not the names of a download.
std::vector<std::optional<SiteEntry>> read_site_names(const std::vector<std::string>& names);

}  // namespace letterpile::local
