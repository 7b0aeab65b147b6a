// What the name of a file or a folder says about it, and what the marks do that tools leave in their folders.
#pragma once

#include <string_view>

namespace letterpile::server {

/// Whether `word` is one of `words`, which have spaces between them.
bool is_one_of(std::string_view word, std::string_view words);

// Each of these gives a reason for people, in the plural, or nothing.

/// A file or a folder of this name is never part of a program.
std::string_view never_kept(std::string_view name);
/// Nor is a folder that directly holds something of this name.
std::string_view marked_by(std::string_view name);
/// What is in a folder of this name, or a source file of this name, is part of a program only if that imports it.
std::string_view folder_set_aside(std::string_view name);
std::string_view source_set_aside(std::string_view name);
/// A file of this name is no source and no data.
std::string_view by_product(std::string_view name);

inline constexpr std::string_view test_reason = "tests";
inline constexpr std::string_view environment_reason = "installed packages";

/// Whether it describes a whole project, as Cargo.toml does.
bool is_manifest(std::string_view name);
/// Whether it is a zip or a tar archive, and whether it is one of a kind that is not opened.
bool is_archive(std::string_view name);
bool is_other_archive(std::string_view name);
/// Whether it is source in a language that is not built in, but that a host may have added.
bool is_other_source(std::string_view name);

}  // namespace letterpile::server
