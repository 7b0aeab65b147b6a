// Reads a program from the disk, as its author names it: a file, a project's folder, or a zip or tar archive.
#pragma once

#include <string>

#include "server/ladder/bundle.hpp"

namespace letterpile::cli {

/// An error starts with the path.
Result<server::Project> read_project(const std::string& path, const server::ProjectOptions& options = {});

/// The same for its author: at a terminal it asks which file starts the program, if that is not clear, and it prints
/// the notes on standard error.
Result<v1::Bundle> read_own_project(const std::string& path, server::ProjectOptions options = {});

/// Writes a bundle's files into a folder that must not exist yet.
Result<void> write_bundle(const v1::Bundle& bundle, const std::string& folder);

}  // namespace letterpile::cli
