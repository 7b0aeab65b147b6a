// Lists a zip or a tar archive, and unpacks only those of its files that are then read.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/result.hpp"
#include "letterpile/v1/project.pb.h"

namespace letterpile::server {

/// A file or a folder of a project, wherever it is: as a ProjectEntry, with the means to get what is in it.
struct ProjectFile {
  std::string path;
  std::uint64_t size = 0;
  std::function<Result<std::string>()> read;
  v1::EntryKind kind = v1::ENTRY_KIND_UNSPECIFIED;
  /// For a folder: what is directly in it, with whole paths.
  std::function<Result<std::vector<ProjectFile>>()> list;
};

using ProjectFiles = std::vector<ProjectFile>;

/// How many more bytes may be unpacked, from all the archives that share it.
using UnpackingBudget = std::shared_ptr<std::uint64_t>;

/// Whether the bytes start as a zip, a tar or a gzip file does.
bool looks_like_archive(std::string_view bytes);

/// Every file, however deep, under the path that the archive gives it. They are read fastest in this order, and by one
/// thread at a time. `name` is for errors.
Result<ProjectFiles> list_archive(const std::string& name, std::string bytes, const UnpackingBudget& budget);

/// The same for a zip on the disk, which may be larger than memory. It is the user's own, so it has no budget.
Result<ProjectFiles> list_zip(const std::string& path);

}  // namespace letterpile::server
