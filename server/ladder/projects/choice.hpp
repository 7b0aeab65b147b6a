// Chooses a program's files from a project, and the file that starts it. Every way of handing in comes here;
// project.proto describes the conversation.
#pragma once

#include "base/result.hpp"
#include "letterpile/v1/project.pb.h"

namespace letterpile::server {

/// Choosing again from the kept files, with the same start, keeps them all. An error names the file and the limit.
Result<v1::FileChoice> choose_files(const v1::ChooseFiles& project);

/// Whether a file of a bundle may have this path.
Result<void> check_bundle_path(const std::string& path);

}  // namespace letterpile::server
