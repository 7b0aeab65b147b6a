#include "server/ladder/projects/choice.hpp"

#include <fmt/ranges.h>

#include "base/path_parts.hpp"
#include "base/text.hpp"
#include "server/ladder/projects/names.hpp"
#include "server/ladder/projects/program_sources.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

constexpr size_t names_in_a_note = 8;
constexpr size_t most_possible_starts = 20;

size_t kib(std::uint64_t bytes) { return bytes / 1024 + (bytes % 1024 != 0 ? 1 : 0); }

/// Decides on each file, once the start and its source files are known. Without a start, as in a language that a host
/// has added, any file may be needed.
class FileSorter {
 public:
  FileSorter(Survey& survey, const SurveyedFile* start, const SurveyedFiles& sources)
      : survey_(survey), start_(start), needed_(sources.begin(), sources.end()) {
    for (const SurveyedFile* source : sources) {
      mentions_.insert(source->facts.mentions.begin(), source->facts.mentions.end());
    }
  }

  Result<v1::FileChoice> sort() {
    const SurveyedFile* const manifest = nearest_manifest();
    SurveyedFiles spare;
    for (SurveyedFile& file : survey_.files) {
      if (&file == manifest || is_needed(file)) needed_.insert(&file);
      if (needed_.contains(&file)) continue;
      const std::string_view reason = why_useless(file);
      reason.empty() ? spare.push_back(&file) : survey_.left_out.push_back({file.path, reason});
    }
    if (needed_.empty()) return fail("there are no files to hand in{}", what_there_is());
    root_ = find_root(spare);
    if (const auto kept = keep_needed(); !kept) return fail(kept.error());
    std::ranges::stable_sort(spare, {}, [](const SurveyedFile* file) {
      return std::pair(file->language == SourceLanguage::none, file->entry->size());
    });
    for (const SurveyedFile* file : spare) keep_if_it_fits(*file);
    return report();
  }

 private:
  const SurveyedFile* nearest_manifest() const {
    const SurveyedFile* nearest = nullptr;
    for (const SurveyedFile& file : survey_.files) {
      const std::string_view folder = path_parts::folder(file.path);
      if (start_ == nullptr || !is_manifest(path_parts::name(file.path)) || !start_->path.starts_with(folder)) continue;
      if (nearest == nullptr || folder.size() > path_parts::folder(nearest->path).size()) nearest = &file;
    }
    return nearest;
  }

  bool is_named(const SurveyedFile& file) const { return mentions_.contains(path_parts::name(file.path)); }

  bool is_needed(const SurveyedFile& file) const {
    const bool plain = by_product(path_parts::name(file.path)).empty();
    if (start_ == nullptr) return plain && (file.doubts == 0 || is_other_source(file.path));
    const bool compiled = file.language == start_->language && file.language != SourceLanguage::python &&
                          file.language != SourceLanguage::javascript;
    return (plain && !compiled && file.doubts == 0 && is_named(file)) ||
           (file.entry->kind() == v1::ENTRY_KIND_LINK && file.language == start_->language && file.doubts == 0);
  }

  /// Empty for a file that the program may open or import under a name that it works out.
  std::string_view why_useless(const SurveyedFile& file) const {
    if (file.entry->kind() == v1::ENTRY_KIND_LINK) return "links";
    const bool data = file.language == SourceLanguage::none;
    if (data && is_named(file)) return "";
    if (file.doubts > 0) return file.aside_reason;
    if (data) return by_product(path_parts::name(file.path));
    if (start_ == nullptr || !same_family(file.language, start_->language)) return "files in other languages";
    if (file.facts.can_start && !mentions_.contains(path_parts::stem(file.path))) return "other programs";
    // All of Java's are compiled, and an unused one could spoil that.
    return file.language == SourceLanguage::java && !mentions_.contains(path_parts::stem(file.path)) ? "unused classes"
                                                                                                     : "";
  }

  std::string what_there_is() const {
    for (const SurveyedFile& file : survey_.files) {
      if (!is_other_archive(file.path)) continue;
      return fmt::format("; {} is not opened, so pack it as a zip or a tar.gz", quote(survey_.shown(file.path)));
    }
    return survey_.left_out.empty() ? "" : fmt::format(", but for {}", survey_.left_out.front().reason);
  }

  /// Whether the program's own imports or paths start with this folder's name, so that it must run outside it.
  bool is_spelled_out(std::string_view folder) const {
    const std::string_view name = path_parts::folder_name(folder);
    const auto any = [this](const auto& test) { return std::ranges::any_of(needed_, test); };
    const bool python = start_->language == SourceLanguage::python;
    if (python && start_->facts.imports_relatively && path_parts::folder(start_->path) == folder) return true;
    const auto spells = [&](const SurveyedFile* file) {
      return file->facts.path_starts.contains(name) || file->facts.packages.contains(name);
    };
    // Then it is that one which they mean.
    const auto has_namesake = [&](const SurveyedFile* file) {
      const auto parts = path_parts::split(std::string_view(file->path).substr(folder.size()));
      return std::ranges::count(parts, name, path_parts::stem) > 0 && file != start_;
    };
    return any(spells) && !any(has_namesake);
  }

  /// The folder in which the program runs.
  std::string find_root(const SurveyedFiles& spare) const {
    std::string_view root = path_parts::folder((*needed_.begin())->path);
    for (const SurveyedFile* file : needed_) root = path_parts::shared_folder(root, file->path);
    for (const SurveyedFile* file : spare) {
      if (is_named(*file) || mentions_.contains(path_parts::folder_name(file->path))) {
        root = path_parts::shared_folder(root, file->path);
      }
    }
    for (std::string_view folder = root; start_ != nullptr && !folder.empty(); folder = path_parts::parent(folder)) {
      if (is_spelled_out(folder)) root = path_parts::parent(folder);
    }
    return std::string(root);
  }

  Result<void> keep_needed() {
    const SurveyedFile* largest = *needed_.begin();
    for (const SurveyedFile* file : needed_) {
      const std::string path = file->path.substr(root_.size());
      if (file->entry->kind() == v1::ENTRY_KIND_LINK) {
        return fail("{} is a link or a device; a program may hold only plain files", quote(path));
      }
      if (const auto checked = check_bundle_path(path); !checked) return checked;
      if (file->entry->size() > largest->entry->size()) largest = file;
      bytes_ += std::min<std::uint64_t>(file->entry->size(), bundle_bytes + 1);
      kept_[file->path] = file;
    }
    if (kept_.size() > bundle_files) return fail("a program may have {} files, and this one has more", bundle_files);
    if (bytes_ <= bundle_bytes) return {};
    return fail("a program may have {} KiB in all, and this one has more; {} has {} KiB", kib(bundle_bytes),
                quote(survey_.shown(largest->path)), kib(largest->entry->size()));
  }

  void keep_if_it_fits(const SurveyedFile& file) {
    std::string_view reason;
    if (!file.path.starts_with(root_)) {
      reason = "files outside the program's folder";
    } else if (!check_bundle_path(file.path.substr(root_.size()))) {
      reason = "files whose names are not allowed";
    } else if (kept_.size() == bundle_files || file.entry->size() > bundle_bytes - bytes_) {
      reason = "files for which there is no room";
    } else {
      bytes_ += file.entry->size();
      kept_[file.path] = &file;
      return;
    }
    survey_.left_out.push_back({file.path, reason});
  }

  /// The largest folder around `path` of which nothing is kept, or else `path`.
  std::string_view whole_folder(std::string_view path) const {
    for (size_t end = survey_.top.size(); (end = path.find('/', end) + 1) != 0;) {
      const auto next = kept_.lower_bound(path.substr(0, end));
      if (next == kept_.end() || !next->first.starts_with(path.substr(0, end))) return path.substr(0, end);
    }
    return path;
  }

  v1::FileChoice report() const {
    v1::FileChoice choice;
    for (const auto& [path, file] : kept_) {
      v1::KeptFile& kept = *choice.add_kept();
      kept.set_entry(file->entry->path());
      kept.set_path(std::string(path.substr(root_.size())));
      kept.set_starts(file == start_ && kept_.size() > 1);
    }
    if (start_ != nullptr && (kept_.size() > 1 || !survey_.left_out.empty())) {
      choice.add_notes(fmt::format("The program starts in {}.", printable(survey_.shown(start_->path))));
    }
    std::map<std::string_view, std::set<std::string_view>> by_reason;
    std::set<std::string_view> told;
    for (const auto& [path, reason] : survey_.left_out) {
      const std::string_view whole = whole_folder(path);
      if (told.insert(whole).second) by_reason[reason].insert(whole);
    }
    for (const auto& [reason, paths] : by_reason) {
      std::vector<std::string> names;
      for (const std::string_view path : paths) {
        if (names.size() < names_in_a_note) names.push_back(clip(survey_.shown(path), max_path_bytes));
      }
      if (paths.size() > names.size()) names.push_back(fmt::format("and {} more", paths.size() - names.size()));
      choice.add_notes(fmt::format("Left out as {}: {}", reason, fmt::join(names, ", ")));
    }
    return choice;
  }

  Survey& survey_;
  const SurveyedFile* start_;
  /// They point into one vector, so they are in order of path.
  std::set<const SurveyedFile*> needed_;
  Names mentions_;
  std::string root_;
  std::map<std::string_view, const SurveyedFile*> kept_;
  std::uint64_t bytes_ = 0;
};

Result<SurveyedFiles> named_starts(Survey& survey, const std::string& given) {
  auto parts = path_parts::split(given);
  std::erase(parts, ".");
  const std::string joined = fmt::format("{}", fmt::join(parts, "/"));
  const std::string start = compose(joined).value_or(joined);
  SurveyedFiles starts;
  for (SurveyedFile& file : survey.files) {
    if (file.path == start || survey.shown(file.path) == start) return SurveyedFiles{&file};
    if (file.path.ends_with("/" + start)) starts.push_back(&file);
  }
  if (starts.empty()) return fail("there is no file {} to start the program", quote(given));
  return starts;
}

/// Whether the program is in a language that is not built in.
bool is_in_other_language(const Survey& survey, const std::string& language) {
  if (!language.empty()) return language_called(language) == SourceLanguage::none;
  bool other_main = false;
  for (const SurveyedFile& file : survey.files) {
    if (is_named_main(file.path) && file.language != SourceLanguage::none) return false;
    other_main |= is_named_main(file.path) && is_other_source(file.path);
  }
  return other_main;
}

v1::FileChoice to_open(const std::vector<std::string>& paths) {
  v1::FileChoice choice;
  choice.mutable_open()->Add(paths.begin(), paths.end());
  return choice;
}

v1::FileChoice to_read(const std::vector<std::string>& paths) {
  v1::FileChoice choice;
  choice.mutable_read()->Add(paths.begin(), paths.end());
  return choice;
}

}  // namespace

Result<void> check_bundle_path(const std::string& path) {
  if (path.size() > max_path_bytes) return fail("the path {} is longer than {} bytes", quote(path), max_path_bytes);
  if (printable(path) != path) return fail("the path {} is not plain UTF-8 text; rename the file", quote(path));
  const auto parts = path_parts::split(path);
  if (parts.empty() || fmt::format("{}", fmt::join(parts, "/")) != path) {
    return fail("the path {} leads out of the program's folder", quote(path));
  }
  // A compiler would take the last two for a flag, or for a file of flags.
  for (const std::string_view part : parts) {
    if (part.starts_with('.') || part.starts_with('-') || part.starts_with('@')) {
      return fail("a name in the path {} starts with '{}'; rename it", quote(path), part.front());
    }
  }
  return {};
}

Result<v1::FileChoice> choose_files(const v1::ChooseFiles& project) {
  for (const v1::ProjectEntry& entry : project.entries()) {
    if (entry.has_content() && entry.content().size() != entry.size()) {
      return fail("{} changed while it was being read; try again", quote(entry.path()));
    }
  }
  auto survey = survey_project(project.entries());
  if (!survey) return fail(survey.error());
  if (!survey->to_open.empty()) return to_open(survey->to_open);

  ProgramSources sources(*survey);
  Result<SurveyedFiles> starts = SurveyedFiles();
  if (!project.start().empty()) {
    starts = named_starts(*survey, project.start());
  } else if (!is_in_other_language(*survey, project.language())) {
    starts = sources.likeliest_starts(language_called(project.language()));
  }
  if (!starts) return fail(starts.error());
  if (!sources.to_read().empty()) return to_read(sources.to_read());
  if (starts->size() > 1) {
    v1::FileChoice question;
    starts->resize(std::min(starts->size(), most_possible_starts));
    for (const SurveyedFile* file : *starts) question.add_possible_starts(survey->shown(file->path));
    return question;
  }
  SurveyedFile* const start = starts->empty() ? nullptr : starts->front();
  const SurveyedFiles needed = start == nullptr ? SurveyedFiles() : sources.needed_by(*start);
  if (!sources.to_read().empty()) return to_read(sources.to_read());
  return FileSorter(*survey, start, needed).sort();
}

}  // namespace letterpile::server
