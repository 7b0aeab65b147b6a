// Reads a project's source files, to find the one that starts the program and those that it needs.
#pragma once

#include <map>

#include "server/ladder/projects/survey.hpp"

namespace letterpile::server {

using SurveyedFiles = std::vector<SurveyedFile*>;

/// No answer counts while `to_read` holds anything.
class ProgramSources {
 public:
  explicit ProgramSources(Survey& survey) : survey_(survey) {}

  /// The files in `language`, or in any for `none`, that are the most likely to start the program. It is empty if
  /// their languages need a main function, and none has one.
  SurveyedFiles likeliest_starts(SourceLanguage language);
  /// `start`, and the source files that it needs. It clears the doubts that they share with `start`.
  SurveyedFiles needed_by(SurveyedFile& start);

  /// The paths of the entries whose content is missing.
  const std::vector<std::string>& to_read() const { return to_read_; }

 private:
  /// As many of them as a program's size allows.
  void read(SurveyedFiles files);
  void read_all_with(int most_doubts);
  SurveyedFiles imported_by(const SurveyedFile& file, const SurveyedFile& start) const;
  SurveyedFiles built_with(SurveyedFile& start) const;
  bool reads_input(SurveyedFile& start) const;
  void prefer_importers(SurveyedFiles& starts) const;
  void prefer_declared(SurveyedFiles& starts);
  void set_twins_aside(const SurveyedFile& start);

  Survey& survey_;
  std::multimap<std::string, SurveyedFile*, std::less<>> known_as_;
  std::set<const SurveyedFile*> tried_;
  std::vector<std::string> to_read_;
  size_t read_bytes_ = 0;
};

/// Whether one file can import the other.
bool same_family(SourceLanguage one, SourceLanguage another);

}  // namespace letterpile::server
