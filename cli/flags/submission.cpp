#include "cli/flags/submission.hpp"

#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "base/ascii.hpp"
#include "base/file.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "server/ladder/projects/choice.hpp"
#include "server/ladder/projects/names.hpp"

namespace letterpile::cli {
namespace {

namespace fs = std::filesystem;

/// An archive may hold a whole environment, and so be larger than other files may.
Result<std::string> read_project_file(const fs::path& place) {
  if (!server::is_archive(place.filename().string()) || !fs::is_regular_file(place)) return read_file(place);
  if (fs::file_size(place) > server::locally_unpacked_bytes) {
    return fail("{} holds too much; pack only the program's own folder", printable(place.string()));
  }
  auto bytes = read_bytes(place, server::locally_unpacked_bytes);
  if (!bytes) return fail("{}: {}", printable(place.string()), bytes.error().message);
  return bytes;
}

/// `place` is on the disk, and `path` in the project. What cannot be measured fails when it is read, if it is.
server::ProjectFile project_file(const fs::path& place, const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(place, error);
  if (fs::is_regular_file(status))
    return {path, fs::file_size(place, error), [place] { return read_project_file(place); }};
  if (!fs::is_directory(status)) return {.path = path, .kind = v1::ENTRY_KIND_LINK};
  const auto list = [place, path] {
    server::ProjectFiles files;
    for (const fs::path& inner : fs::directory_iterator(place)) {
      files.push_back(project_file(inner, path + "/" + inner.filename().string()));
    }
    return files;
  };
  std::uint64_t count = 0;
  for (fs::directory_iterator inner(place, error), end; !error && inner != end; inner.increment(error)) ++count;
  return {.path = path, .size = count, .kind = v1::ENTRY_KIND_FOLDER, .list = list};
}

Result<server::ProjectFile> given_file(const std::string& path) {
  if (std::error_code error; fs::is_directory(path, error)) {
    const fs::path folder = fs::canonical(path);
    const std::string name = folder.filename();
    return project_file(folder, name.empty() || name.find(':') != std::string::npos ? "project" : name);
  }
  auto content = read_project_file(path);
  if (!content) return fail(content.error());
  std::string name = fs::path(path).filename();
  if (!server::is_archive(name) && server::looks_like_archive(*content)) {
    name = content->starts_with("PK") ? "project.zip" : "project.tar";
  }
  return server::ProjectFile{name, content->size(), [bytes = std::move(*content)] { return bytes; }};
}

std::string ask_at_terminal(const std::vector<std::string>& starts) {
  for (size_t index = 0; index < starts.size(); ++index) {
    fmt::print(stderr, "{:>2}  {}\n", index + 1, printable(starts[index]));
  }
  while (true) {
    fmt::print(stderr, "Which file starts the program? ");
    std::string line;
    if (!std::getline(std::cin, line)) return "";
    const std::string_view answer = ascii::trim(line);
    if (std::ranges::count(starts, answer) > 0) return std::string(answer);
    if (const size_t number = number_from<size_t>(answer).value_or(0); number >= 1 && number <= starts.size()) {
      return starts[number - 1];
    }
  }
}

}  // namespace

Result<server::Project> read_project(const std::string& path, const server::ProjectOptions& options) {
  try {
    auto given = given_file(path);
    if (!given) return fail(given.error());
    auto project = server::gather_project({std::move(*given)}, options);
    if (!project) return fail("{}: {}", printable(path), project.error().message);
    return project;
  } catch (const fs::filesystem_error& error) {
    return fail("{}: {}", printable(error.path1().string()), error.code().message());
  }
}

Result<v1::Bundle> read_own_project(const std::string& path, server::ProjectOptions options) {
  if (isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0) options.ask = ask_at_terminal;
  return read_project(path, options).map([](server::Project project) {
    for (const std::string& note : project.notes) fmt::print(stderr, "{}\n", note);
    return std::move(project.bundle);
  });
}

Result<void> write_bundle(const v1::Bundle& bundle, const std::string& folder) {
  // The paths came over the network.
  for (const v1::SourceFile& file : bundle.files()) {
    if (auto checked = server::check_bundle_path(file.path()); !checked) return checked;
  }
  try {
    if (!fs::create_directories(folder)) return fail("{} is already there; choose a new folder", printable(folder));
    for (const v1::SourceFile& file : bundle.files()) {
      const fs::path path = fs::path(folder) / file.path();
      fs::create_directories(path.parent_path());
      const auto written = write_bytes(path, file.content());
      if (!written) return fail("{}: {}", printable(path.string()), written.error().message);
    }
  } catch (const fs::filesystem_error& error) {
    return fail("{}: {}", printable(error.path1().string()), error.code().message());
  }
  return {};
}

}  // namespace letterpile::cli
