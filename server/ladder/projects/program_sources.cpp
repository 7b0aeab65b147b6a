#include "server/ladder/projects/program_sources.hpp"

#include <functional>

#include "base/path_parts.hpp"
#include "server/ladder/projects/names.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

/// Bounds the search for what each of them imports.
constexpr size_t most_starts_followed = 32;

bool is_script(SourceLanguage language) {
  return language == SourceLanguage::python || language == SourceLanguage::javascript;
}

/// Keeps the likely ones, if there are any.
void prefer(SurveyedFiles& files, const std::function<bool(SurveyedFile*)>& likely) {
  SurveyedFiles kept;
  std::ranges::copy_if(files, std::back_inserter(kept), likely);
  if (!kept.empty()) files = std::move(kept);
}

bool is_unit_test(const SurveyedFile& file) { return file.facts.uses_test_library && !file.facts.reads_input; }

}  // namespace

bool same_family(SourceLanguage one, SourceLanguage another) {
  const auto family = [](SourceLanguage language) {
    return language == SourceLanguage::cpp ? SourceLanguage::c : language;
  };
  return family(one) == family(another);
}

void ProgramSources::read(SurveyedFiles files) {
  std::ranges::stable_sort(files, {}, [](const SurveyedFile* file) {
    return std::tuple(file->doubts, !is_named_main(file->path), is_header(file->path), file->entry->size());
  });
  for (SurveyedFile* file : files) {
    const v1::ProjectEntry& entry = *file->entry;
    if (!tried_.insert(file).second || entry.kind() == v1::ENTRY_KIND_LINK) continue;
    if (entry.size() > bundle_bytes - read_bytes_) continue;
    read_bytes_ += entry.size();
    if (!entry.has_content()) to_read_.push_back(entry.path());
    if (!entry.has_content() || file->language == SourceLanguage::none) continue;
    file->facts = facts_of(file->path, entry.content());
    file->read = true;
    if (is_unit_test(*file)) file->set_aside(test_reason, file->path);
  }
}

void ProgramSources::read_all_with(int most_doubts) {
  SurveyedFiles sources;
  for (SurveyedFile& file : survey_.files) {
    if (file.language != SourceLanguage::none && file.doubts <= most_doubts) sources.push_back(&file);
  }
  read(std::move(sources));
  known_as_.clear();
  for (SurveyedFile& file : survey_.files) {
    for (const std::string& name : file.facts.known_as) known_as_.emplace(name, &file);
  }
}

SurveyedFiles ProgramSources::imported_by(const SurveyedFile& file, const SurveyedFile& start) const {
  SurveyedFiles imported;
  for (const std::string& name : file.facts.imports) {
    SurveyedFiles named;
    for (auto [match, end] = known_as_.equal_range(name); match != end && named.size() <= bundle_files; ++match) {
      SurveyedFile* other = match->second;
      // A second main function would not link.
      const bool rival = other->facts.can_start && !is_script(other->language) &&
                         other->language != SourceLanguage::java && !is_header(other->path);
      if (same_family(other->language, start.language) && !rival && !is_unit_test(*other)) named.push_back(other);
    }
    for (SurveyedFile* one : named) {
      const auto better = [&](const SurveyedFile* other) {
        return other->doubts < one->doubts &&
               (start.language == SourceLanguage::java || start.language == SourceLanguage::go ||
                path_parts::name(other->path) == path_parts::name(one->path));
      };
      if (std::ranges::none_of(named, better)) imported.push_back(one);
    }
  }
  return imported;
}

SurveyedFiles ProgramSources::built_with(SurveyedFile& start) const {
  SurveyedFiles found{&start};
  for (SurveyedFile& file : survey_.files) {
    const bool linked =
        same_family(start.language, SourceLanguage::c) ||
        (start.language == SourceLanguage::go && path_parts::folder(file.path) == path_parts::folder(start.path));
    if (linked && &file != &start && file.language == start.language && !is_header(file.path) &&
        file.doubts <= start.doubts && !file.facts.can_start) {
      found.push_back(&file);
    }
  }
  std::set<const SurveyedFile*> seen(found.begin(), found.end());
  for (size_t next = 0; next < found.size() && found.size() <= bundle_files; ++next) {
    for (SurveyedFile* file : imported_by(*found[next], start)) {
      if (seen.insert(file).second) found.push_back(file);
    }
  }
  return found;
}

bool ProgramSources::reads_input(SurveyedFile& start) const {
  return std::ranges::any_of(built_with(start), [](const SurveyedFile* file) { return file->facts.reads_input; });
}

void ProgramSources::prefer_importers(SurveyedFiles& starts) const {
  std::set<const SurveyedFile*> imported;
  for (SurveyedFile* start : starts) {
    const SurveyedFiles needed = built_with(*start);
    imported.insert(needed.begin() + 1, needed.end());
  }
  prefer(starts, [&](const SurveyedFile* file) {
    return !imported.contains(file) || (file->facts.guarded && file->facts.reads_input);
  });
  // A player that a tuning script imports looks the same as a library that a player imports, but for its name.
  if (std::ranges::none_of(starts, [&](const SurveyedFile* file) { return imported.contains(file); })) return;
  prefer(starts, [](const SurveyedFile* file) {
    return is_one_of(ascii::lowered(path_parts::stem(file->path)), "player bot agent solution");
  });
}

void ProgramSources::prefer_declared(SurveyedFiles& starts) {
  SurveyedFiles manifests;
  for (SurveyedFile& file : survey_.files) {
    if (file.doubts == 0 && is_manifest(path_parts::name(file.path))) manifests.push_back(&file);
  }
  read(manifests);
  std::set<std::string_view> words;
  for (const SurveyedFile* manifest : manifests) {
    if (manifest->entry->size() > bundle_bytes) continue;
    for (const std::string_view word : path_parts::split(manifest->entry->content(), " \t\r\n\"'<>()=,/")) {
      words.insert(word);
      // As in "org.example.Bot" and "bot.cli:main".
      const std::string_view module = word.substr(0, word.find(':'));
      if (module.find('.') != std::string_view::npos) words.insert(module.substr(module.rfind('.') + 1));
    }
  }
  prefer(starts, [&](const SurveyedFile* file) {
    const bool by_module = file->language == SourceLanguage::java || file->language == SourceLanguage::python;
    return words.contains(path_parts::name(file->path)) || (by_module && words.contains(path_parts::stem(file->path)));
  });
}

SurveyedFiles ProgramSources::likeliest_starts(SourceLanguage language) {
  SurveyedFiles sources;
  std::set<int> levels;
  for (SurveyedFile& file : survey_.files) {
    if (file.language == SourceLanguage::none || is_header(file.path)) continue;
    if (language != SourceLanguage::none && file.language != language) continue;
    sources.push_back(&file);
    levels.insert(file.doubts);
  }
  SurveyedFiles starts;
  for (auto level = levels.begin(); level != levels.end() && starts.empty() && to_read_.empty(); ++level) {
    read_all_with(*level);
    std::ranges::copy_if(sources, std::back_inserter(starts), [&](const SurveyedFile* file) {
      return file->doubts <= *level && (file->facts.can_start || !file->read) && !is_unit_test(*file);
    });
  }
  if (!to_read_.empty()) return {};
  if (starts.empty()) {
    std::ranges::copy_if(sources, std::back_inserter(starts),
                         [](const auto* file) { return is_script(file->language); });
    prefer(starts, [](const SurveyedFile* file) { return file->doubts == 0; });
  }
  // Before the name, since an editor's new project comes with a main that only says hello.
  const bool few = starts.size() <= most_starts_followed;
  if (few)
    prefer(starts, [this](SurveyedFile* file) { return reads_input(*file) || file->entry->size() > bundle_bytes; });
  prefer(starts, [](const SurveyedFile* file) { return is_named_main(file->path); });
  prefer(starts, [](const SurveyedFile* file) { return file->read; });
  if (few) prefer_importers(starts);
  if (starts.size() > 1) prefer_declared(starts);
  prefer(starts, [this](const SurveyedFile* file) {
    return path_parts::folder(file->path) ==
           path_parts::shared_folder(survey_.files.front().path, survey_.files.back().path);
  });
  return starts;
}

/// Of two versions of a program side by side, the other's files must not be taken for this one's.
void ProgramSources::set_twins_aside(const SurveyedFile& start) {
  const auto branch_of = [&](std::string_view path) {
    const size_t shared = path_parts::shared_folder(path, start.path).size();
    return path.substr(0, path.find('/', shared) + 1);
  };
  std::set<std::string_view> rival_branches;
  for (const SurveyedFile& file : survey_.files) {
    if (file.facts.can_start && path_parts::name(file.path) == path_parts::name(start.path)) {
      rival_branches.insert(branch_of(file.path));
    }
  }
  rival_branches.erase("");
  for (SurveyedFile& file : survey_.files) {
    const std::string_view branch = branch_of(file.path);
    if (rival_branches.contains(branch)) file.set_aside("other programs", std::string(branch));
  }
}

SurveyedFiles ProgramSources::needed_by(SurveyedFile& start) {
  for (SurveyedFile& file : survey_.files) {
    const bool shared = file.aside_path.ends_with('/') && start.path.starts_with(file.aside_path);
    if (shared || &file == &start) file.doubts = 0;
  }
  read_all_with(0);
  set_twins_aside(start);
  while (to_read_.empty()) {
    SurveyedFiles needed = built_with(start);
    const size_t tried = tried_.size();
    read(needed);
    if (tried_.size() == tried) return needed;
  }
  return {};
}

}  // namespace letterpile::server
