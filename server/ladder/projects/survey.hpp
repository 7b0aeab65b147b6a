// Goes through a project's folders, and sorts what tools have left there from what may be the author's own.
#pragma once

#include <vector>

#include "base/result.hpp"
#include "letterpile/v1/project.pb.h"
#include "server/ladder/projects/source_facts.hpp"

namespace letterpile::server {

struct SurveyedFile {
  const v1::ProjectEntry* entry = nullptr;
  /// Tidied, and with its accents composed.
  std::string path;
  SourceLanguage language = SourceLanguage::none;
  /// How many names in its path say that it is not the program's, as "tests" does.
  int doubts = 0;
  /// What the last of them says, and the path up to there.
  std::string_view aside_reason;
  std::string aside_path;
  SourceFacts facts;
  /// Whether `facts` come from its content, and not only from its name.
  bool read = false;

  void set_aside(std::string_view reason, std::string place) {
    ++doubts;
    aside_reason = reason;
    aside_path = std::move(place);
  }
};

struct LeftOut {
  /// That of a folder ends in "/".
  std::string path;
  std::string_view reason;
};

struct Survey {
  /// The paths of the entries that must be opened before the rest is known.
  std::vector<std::string> to_open;
  /// In order of path.
  std::vector<SurveyedFile> files;
  std::vector<LeftOut> left_out;
  /// The folder around everything, which people are not shown.
  std::string top;

  std::string shown(std::string_view path) const { return std::string(path.substr(top.size())); }
};

/// It points into `entries`, and is the same whether their folders were opened on request or all at once.
Result<Survey> survey_project(const google::protobuf::RepeatedPtrField<v1::ProjectEntry>& entries);

}  // namespace letterpile::server
