// The files of a download, read alike from a zip archive and from the folder that it was unpacked into.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "bot/program/sandbox/spec.hpp"

namespace letterpile::local {

/// The paths of the plain files in the folder or zip at `source`, with `/` between their parts. Empty for anything
/// else.
std::vector<std::string> list_files(const std::string& source);

/// The plain files there whose paths are `wanted`. It fails if they are too many bytes for one student's.
Result<bot::ProgramFiles> read_files(const std::string& source, const std::function<bool(const std::string&)>& wanted);

}  // namespace letterpile::local
