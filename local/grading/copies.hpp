// Tells which submissions have the same source. It finds copies, and no likeness short of that.
#pragma once

#include "bot/program/sandbox/languages.hpp"

namespace letterpile::local {

/// The same for two programs that differ only in comments, white space, line ends, the names of their files, and files
/// that are no source. Empty if there is no source.
std::string source_key(const bot::Languages& languages, const bot::ProgramFiles& files);

/// The same only for two submissions with the same files, which must behave alike. A lone file may be called anything.
std::string identity_key(const bot::ProgramFiles& files);

}  // namespace letterpile::local
