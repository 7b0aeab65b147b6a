#include "server/ladder/projects/survey.hpp"

#include <map>

#include "base/path_parts.hpp"
#include "base/text.hpp"
#include "server/ladder/projects/names.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

struct ProjectNode {
  /// Null for a folder that is open.
  const v1::ProjectEntry* entry = nullptr;
  std::map<std::string, ProjectNode> inside;

  bool is_folder() const { return entry == nullptr || entry->kind() == v1::ENTRY_KIND_FOLDER; }
  size_t count() const { return entry == nullptr ? inside.size() : entry->size(); }
};

Result<void> plant(ProjectNode& root, const v1::ProjectEntry& entry) {
  std::string given = entry.path();
  std::ranges::replace(given, '\\', '/');  // Some zip programs on Windows write those.
  auto parts = path_parts::split(given);
  std::erase(parts, ".");
  if (parts.empty()) return fail("a file needs a name, such as bot.py");
  if (given.front() == '/' || (given.size() > 1 && given[1] == ':') || std::ranges::count(parts, "..") > 0) {
    return fail("the path {} leads out of the program's folder", quote(given));
  }
  if (parts.size() > deepest_project_path || given.size() > longest_project_path_bytes) {
    return fail("the path {} is too long, or has too many folders", quote(given));
  }
  ProjectNode* node = &root;
  for (const std::string_view part : parts) {
    if (node->entry != nullptr) return fail("{} is both a file and a folder", quote(node->entry->path()));
    node = &node->inside[compose(part).value_or(std::string(part))];
  }
  if (node->entry != nullptr) return fail("there are two files called {}", quote(given));
  if (!node->inside.empty()) return fail("{} is both a file and a folder", quote(given));
  node->entry = &entry;
  return {};
}

std::string_view mark_of(const ProjectNode& folder) {
  for (const auto& [name, node] : folder.inside) {
    if (const std::string_view reason = marked_by(name); !reason.empty()) return reason;
  }
  return "";
}

/// So it is after `cmake .` or `python3 -m venv .`, and then a tool's mark does not make the whole folder the tool's.
bool is_authors_too(const ProjectNode& folder) {
  const bool environment = folder.inside.contains("pyvenv.cfg");
  return std::ranges::any_of(folder.inside, [&](const auto& inner) {
    return inner.first == "CMakeLists.txt" || (environment && (inner.first.ends_with(".py") || inner.first == "src"));
  });
}

class Surveyor {
 public:
  Survey run(const ProjectNode& root) {
    const ProjectNode* top = &root;
    // Whatever it is called, the author chose it.
    while (top->inside.size() == 1 && top->inside.begin()->second.is_folder() &&
           (top == &root || never_kept(top->inside.begin()->first).empty())) {
      survey_.top += top->inside.begin()->first + "/";
      top = &top->inside.begin()->second;
    }
    // The least doubtful first, so that it is the others that are passed over in a very large project.
    waiting_.emplace(0, Place{top, {.path = survey_.top}});
    for (int doubts = 0; !waiting_.empty() && (survey_.to_open.empty() || waiting_.begin()->first == doubts);) {
      doubts = waiting_.begin()->first;
      const Place place = std::move(waiting_.extract(waiting_.begin()).mapped());
      visit(*place.folder, place.like);
    }
    std::ranges::sort(survey_.files, {}, &SurveyedFile::path);
    if (survey_.to_open.empty()) open_archives();
    return std::move(survey_);
  }

 private:
  struct Place {
    const ProjectNode* folder;
    /// The folder's path, and the doubts that its files inherit.
    SurveyedFile like;
  };

  void visit(const ProjectNode& folder, const SurveyedFile& like) {
    if (folder.count() > most_project_entries - entries_) {
      survey_.left_out.push_back({like.path, "folders with too many files"});
      return;
    }
    entries_ += folder.count();
    if (folder.entry != nullptr) {
      if (folder.count() > 0) survey_.to_open.push_back(folder.entry->path());
      return;
    }
    const std::string_view mark = mark_of(folder);
    if (!mark.empty() && like.path != survey_.top && !is_authors_too(folder)) {
      survey_.left_out.push_back({like.path, mark});
      return;
    }
    for (const auto& [name, node] : folder.inside) {
      const bool installed = mark == environment_reason && is_one_of(name, "bin lib lib64 include share Lib Scripts");
      const std::string_view never = installed ? mark : !marked_by(name).empty() ? marked_by(name) : never_kept(name);
      SurveyedFile file = like;
      file.path += node.is_folder() ? name + "/" : name;
      if (never.empty()) {
        take(name, node, std::move(file));
      } else {
        survey_.left_out.push_back({file.path, never});
      }
    }
  }

  void take(const std::string& name, const ProjectNode& node, SurveyedFile file) {
    if (node.is_folder()) {
      if (const std::string_view reason = folder_set_aside(name); !reason.empty()) file.set_aside(reason, file.path);
      const int doubts = file.doubts;
      waiting_.emplace(doubts, Place{&node, std::move(file)});
      return;
    }
    file.entry = node.entry;
    file.language = language_of_file(name);
    if (file.language != SourceLanguage::none) {
      file.facts = facts_of(file.path, "");
      if (const std::string_view reason = source_set_aside(name); !reason.empty()) file.set_aside(reason, file.path);
    }
    survey_.files.push_back(std::move(file));
  }

  /// An archive beside source files is a copy of them, or data.
  void open_archives() {
    const auto is_source = [](const SurveyedFile& file) {
      return file.doubts == 0 && (file.language != SourceLanguage::none || is_other_source(file.path));
    };
    if (std::ranges::any_of(survey_.files, is_source)) return;
    for (const SurveyedFile& file : survey_.files) {
      const auto depth = std::ranges::count_if(path_parts::split(file.path), is_archive);
      if (is_archive(file.path) && file.doubts == 0 && file.entry->kind() != v1::ENTRY_KIND_LINK &&
          depth <= deepest_project_archive) {
        survey_.to_open.push_back(file.entry->path());
      }
    }
  }

  Survey survey_;
  std::multimap<int, Place> waiting_;
  size_t entries_ = 0;
};

}  // namespace

Result<Survey> survey_project(const google::protobuf::RepeatedPtrField<v1::ProjectEntry>& entries) {
  ProjectNode root;
  for (const v1::ProjectEntry& entry : entries) {
    if (const auto planted = plant(root, entry); !planted) return fail(planted.error());
  }
  return Surveyor().run(root);
}

}  // namespace letterpile::server
