// Turns a project whose files are at hand into a bundle: unpacked, chosen, and within the limits.
#pragma once

#include "letterpile/v1/ladder.pb.h"
#include "server/ladder/projects/archive.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {

struct ProjectOptions {
  /// As in ChooseFiles.
  std::string start;
  std::string language;
  /// Given the files that could start the program, it names one, or gives nothing. Without an answer, that is an error.
  std::function<std::string(const std::vector<std::string>&)> ask;
  std::uint64_t most_unpacked_bytes = locally_unpacked_bytes;
};

struct Project {
  v1::Bundle bundle;
  /// For its author, and safe to print: which file starts the program, and what was left out.
  std::vector<std::string> notes;
};

/// The files may lie at any depth, and archives among them are opened if need be. Only those that matter are read. The
/// same files give the same bundle, however they were packed. An error names the file and the limit.
Result<Project> gather_project(ProjectFiles files, const ProjectOptions& options = {});

/// The same for the files of a message, which says their start and language itself.
Result<Project> gather_submitted(const v1::Submit& submission, ProjectOptions options);

/// The same for a stranger's, of which less is unpacked.
Result<v1::Bundle> make_bundle(const v1::Submit& submission);

}  // namespace letterpile::server
