#include "server/ladder/bundle.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/path_parts.hpp"
#include "base/text.hpp"
#include "server/ladder/projects/choice.hpp"

namespace letterpile::server {
namespace {

/// The client's part in the conversation with `choose_files`.
class Gathering {
 public:
  Gathering(ProjectFiles files, const ProjectOptions& options)
      : budget_(std::make_shared<std::uint64_t>(options.most_unpacked_bytes)) {
    request_.set_start(options.start);
    request_.set_language(options.language);
    add(std::move(files));
  }

  v1::ChooseFiles& request() { return request_; }

  Result<void> open(const std::set<std::string>& paths) {
    ProjectFiles before = std::exchange(files_, {});
    request_.clear_entries();
    for (ProjectFile& file : before) {
      auto inside = !paths.contains(file.path) ? ProjectFiles{std::move(file)} : file.list ? file.list() : unpack(file);
      if (!inside) return fail(inside.error());
      add(std::move(*inside));
    }
    return {};
  }

  Result<void> read(const std::set<std::string>& paths) {
    for (int index = 0; const ProjectFile& file : files_) {
      v1::ProjectEntry& entry = *request_.mutable_entries(index++);
      if (entry.has_content() || !paths.contains(file.path)) continue;
      auto content = file.read();
      if (!content) return fail(content.error());
      entry.set_content(std::move(*content));
    }
    return {};
  }

  Result<Project> finish(const v1::FileChoice& choice) {
    std::set<std::string> paths;
    for (const v1::KeptFile& kept : choice.kept()) paths.insert(kept.entry());
    if (const auto all = read(paths); !all) return fail(all.error());
    Project project{.notes = {choice.notes().begin(), choice.notes().end()}};
    for (const v1::KeptFile& kept : choice.kept()) {
      v1::SourceFile& file = *project.bundle.add_files();
      file.set_path(kept.path());
      file.set_content(std::ranges::find(request_.entries(), kept.entry(), &v1::ProjectEntry::path)->content());
      file.set_starts(kept.starts());
    }
    return project;
  }

 private:
  void add(ProjectFiles files) {
    for (ProjectFile& file : files) {
      v1::ProjectEntry& entry = *request_.add_entries();
      entry.set_path(file.path);
      entry.set_kind(file.kind);
      entry.set_size(file.size);
      files_.push_back(std::move(file));
    }
  }

  Result<ProjectFiles> unpack(const ProjectFile& archive) {
    auto files = archive.read().and_then(
        [&](std::string bytes) { return list_archive(archive.path, std::move(bytes), budget_); });
    if (!files) return files;
    for (ProjectFile& file : *files) file.path = archive.path + "/" + file.path;
    return files;
  }

  UnpackingBudget budget_;
  /// In the order of the request's entries.
  ProjectFiles files_;
  v1::ChooseFiles request_;
};

Result<std::string> ask_for_start(const v1::FileChoice& choice, const ProjectOptions& options) {
  const std::vector<std::string> starts(choice.possible_starts().begin(), choice.possible_starts().end());
  if (std::string answer = options.ask ? options.ask(starts) : ""; !answer.empty()) return answer;
  std::vector<std::string> quoted;
  std::ranges::transform(starts, std::back_inserter(quoted), quote);
  return fail("it is not clear whether {} starts the program; call that one main{}, or name it with submit's --start",
              fmt::join(quoted, " or "), path_parts::extension(starts.front()));
}

}  // namespace

Result<Project> gather_project(ProjectFiles files, const ProjectOptions& options) {
  Gathering gathering(std::move(files), options);
  for (int round = 0; round < most_project_rounds; ++round) {
    const auto choice = choose_files(gathering.request());
    if (!choice) return fail(choice.error());
    if (!choice->kept().empty()) return gathering.finish(*choice);
    const Result<void> step = !choice->open().empty() ? gathering.open({choice->open().begin(), choice->open().end()})
                              : !choice->read().empty()
                                  ? gathering.read({choice->read().begin(), choice->read().end()})
                                  : ask_for_start(*choice, options).map([&](const std::string& start) {
                                      gathering.request().set_start(start);
                                    });
    if (!step) return fail(step.error());
  }
  return fail("the project's folders or imports go too deep");
}

Result<Project> gather_submitted(const v1::Submit& submission, ProjectOptions options) {
  options.language = submission.language();
  Result<ProjectFiles> files = ProjectFiles();
  if (!submission.zip().empty()) {
    if (!submission.files().empty()) return fail("hand in either files or a zip archive, not both");
    files = list_archive(".zip", submission.zip(), std::make_shared<std::uint64_t>(options.most_unpacked_bytes));
    if (!files) return fail(files.error());
  }
  for (const v1::SourceFile& file : submission.files()) {
    files->push_back({file.path(), file.content().size(), [&file] { return file.content(); }});
    if (file.starts()) options.start = file.path();
  }
  return gather_project(std::move(*files), options);
}

Result<v1::Bundle> make_bundle(const v1::Submit& submission) {
  auto project = gather_submitted(submission, {.most_unpacked_bytes = submitted_unpacked_bytes});
  if (!project) return fail(project.error());
  return std::move(project->bundle);
}

}  // namespace letterpile::server
