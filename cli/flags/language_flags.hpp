// `--languages FILE`, in which a host adds languages to the built-in ones or changes those, and the building of a
// program from a path for `arena` and `bot --check`.
#pragma once

#include "bot/program/sandbox/build.hpp"
#include "cli/args/command_line.hpp"

namespace letterpile::cli {

Flag add_languages_flag(Command command, std::string& path);

/// Checks that the sandbox works, and gives the languages that this machine can run. `path` may be empty. `missing`
/// gets a sentence for each of the others.
Result<bot::Languages> usable_languages(const std::string& path, std::vector<std::string>& missing);

/// Builds a file, a folder or an archive as the ladder would. The compiler's words go to standard error.
Result<std::shared_ptr<const bot::SandboxSpec>> build_path(const std::string& path, const std::string& languages_path);

}  // namespace letterpile::cli
