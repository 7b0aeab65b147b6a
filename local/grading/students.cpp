#include "local/grading/students.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>

#include "base/file.hpp"
#include "base/private_file.hpp"
#include "base/text.hpp"
#include "local/grading/course_sites.hpp"
#include "local/grading/file_set.hpp"
#include "proto/name.hpp"

namespace letterpile::local {
namespace {

namespace fs = std::filesystem;

/// It has a line for each `v1::Entrant`, with tabs between its fields and the start. The console writes it too.
constexpr std::string_view roll_file = ".letterpile-class";

/// A folder or a zip, of which only what lies below `root` counts.
struct Download {
  std::string source;
  std::string root;  ///< Empty, or ending in `/`.
  /// Its files and folders, without the hidden ones.
  std::vector<std::string> names;
  std::optional<std::string> roll;

  std::string path_of(const std::string& name) const { return (fs::path(source) / (root + name)).lexically_normal(); }
};

std::string first_part(std::string_view path) { return std::string(path.substr(0, path.find('/'))); }

std::vector<std::string> names_below(const std::vector<std::string>& paths, const std::string& root) {
  std::set<std::string> names;
  for (const std::string& path : paths) {
    if (path.starts_with(root)) names.insert(first_part(std::string_view(path).substr(root.size())));
  }
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.') || name == "__MACOSX"; });
  return {names.begin(), names.end()};
}

/// Packing a download again often puts it into a folder.
Download look_into(const std::string& source) {
  const std::vector<std::string> paths = list_files(source);
  Download download{source, "", names_below(paths, "")};
  const auto has_roll = [&] { return std::ranges::binary_search(paths, download.root + std::string(roll_file)); };
  while (download.names.size() == 1 && !has_roll() && read_site_names(download.names).empty()) {
    download.root += download.names.front() + "/";
    download.names = names_below(paths, download.root);
  }
  if (!has_roll()) return download;
  const auto roll =
      read_files(source, [&](const std::string& path) { return path == download.root + std::string(roll_file); });
  if (roll && !roll->empty()) download.roll = roll->front().content;
  return download;
}

/// The files of the entries, which are given by their names in the download, as the student had them.
Result<v1::Submit> read_entries(const Download& download, const std::map<std::string, SiteEntry>& entries) {
  const auto name_of = [&](const std::string& path) {
    return path.starts_with(download.root) ? first_part(path.substr(download.root.size())) : "";
  };
  auto files = read_files(download.source, [&](const std::string& path) { return entries.contains(name_of(path)); });
  if (!files) return fail(files.error());
  // A number at the end of a name is the student's own if it tells two files apart, or if the source refers to it.
  const auto own_name = [&](const SiteEntry& entry) {
    const auto is_alike = [&](const auto& other) { return other.second.unnumbered == entry.unnumbered; };
    const auto refers = [&](const bot::ProgramFile& file) {
      return file.content.find('"' + entry.original + '"') != std::string::npos;
    };
    const bool is_own = entry.original != entry.unnumbered &&
                        (std::ranges::count_if(entries, is_alike) > 1 || std::ranges::any_of(*files, refers));
    return is_own ? entry.original : entry.unnumbered;
  };
  v1::Submit submission;
  for (const bot::ProgramFile& file : *files) {
    const std::string name = name_of(file.path);
    std::string path = own_name(entries.at(name)) + file.path.substr(download.root.size() + name.size());
    if (path.starts_with('/')) path.erase(0, 1);
    submission.add_files()->set_path(path.empty() ? name : path);
  }
  for (int index = 0; bot::ProgramFile & file : *files)
    submission.mutable_files(index++)->set_content(std::move(file.content));
  return submission;
}

/// By their names on the server.
std::map<std::string, Student> parse_roll(const std::string& text) {
  std::map<std::string, Student> people;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line.substr(0, line.find('\r')));
    Student person;
    for (std::string* cell : {&person.name, &person.full_name, &person.id, &person.remark, &person.start})
      std::getline(cells, *cell, '\t');
    if (!person.name.empty()) people[person.name] = person;
  }
  return people;
}

Result<v1::Submit> nothing_handed_in() { return fail("nothing was handed in"); }

class ClassFinder {
 public:
  Result<Class> find(const std::vector<std::string>& paths) {
    std::vector<fs::path> places;
    std::vector<std::string> names;
    for (const std::string& path : paths) {
      std::error_code error;
      if (fs::canonical(path, error).empty()) return fail("{}: {}", printable(path), error.message());
      places.push_back((fs::absolute(path, error) / "").lexically_normal().parent_path());
      names.push_back(places.back().filename());
    }
    // The shell may have listed an unpacked download for us.
    const auto entries = read_site_names(names);
    std::map<std::string, Download> listed;
    for (size_t index = 0; index < paths.size(); ++index) {
      if (entries.empty() || !entries[index]) {
        add_path(paths[index], places[index]);
        continue;
      }
      const std::string folder = (fs::path(paths[index]) / "..").lexically_normal();
      listed.try_emplace(folder, Download{folder}).first->second.names.push_back(names[index]);
    }
    for (const auto& [folder, download] : listed) add_site(download, read_site_names(download.names));
    finish();
    return std::move(found_);
  }

 private:
  void add_path(const std::string& path, const fs::path& place) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(place, ignored);
    // A folder has no extension, and "Ann.Lee" is all name.
    Student student{is_folder ? place.filename() : place.stem()};
    const auto roll = parse_roll(read_file(place.parent_path() / roll_file).value_or(""));
    if (const auto known = roll.find(student.name); known != roll.end()) {
      student = known->second;
    } else {
      const Download download = look_into(path);
      if (download.roll) return add_ladder(download);
      if (const auto entries = read_site_names(download.names); !entries.empty()) return add_site(download, entries);
    }
    student.path = path;
    if (is_folder && fs::is_empty(place, ignored)) student.read = nothing_handed_in;
    found_.students.push_back(student);
  }

  void add_site(const Download& download, const std::vector<std::optional<SiteEntry>>& entries) {
    std::vector<std::string> ids;
    std::map<std::string, std::map<std::string, SiteEntry>> by_id;
    for (size_t index = 0; index < entries.size(); ++index) {
      const std::string& name = download.names[index];
      if (!entries[index]) {
        found_.notices.push_back(printable(download.path_of(name)) + " is passed over: its name is no student's");
        continue;
      }
      if (!by_id.contains(entries[index]->id)) ids.push_back(entries[index]->id);
      by_id[entries[index]->id][name] = *entries[index];
    }
    for (const std::string& id : ids) {
      const auto& own = by_id[id];
      const auto& [name, entry] = *own.begin();
      found_.students.push_back({.name = entry.student.empty() ? id : entry.student,
                                 .path = download.path_of(name),
                                 .id = id,
                                 .remark = entry.late ? "it was handed in late" : "",
                                 .report_name = entry.prefix + "feedback",
                                 .read = std::bind_front(read_entries, download, own)});
    }
    note_class(download, ids.size());
  }

  void add_ladder(const Download& download) {
    std::map<std::string, Student> people = parse_roll(*download.roll);
    for (auto& [name, person] : people) person.read = nothing_handed_in;
    for (const std::string& name : download.names) {
      people[name].name = name;
      people[name].read = std::bind_front(read_entries, download, std::map<std::string, SiteEntry>{{name, {}}});
    }
    for (auto& [name, person] : people) {
      person.path = download.path_of(name);
      found_.students.push_back(person);
    }
    note_class(download, people.size());
  }

  void note_class(const Download& download, size_t size) {
    found_.notices.push_back(fmt::format("{} holds a class of {}", printable(download.source), size));
  }

  void finish() {
    std::map<std::string, int> ids;
    for (const Student& student : found_.students) ++ids[student.id];
    std::set<std::string> report_names;
    for (Student& student : found_.students) {
      if (!student.id.empty() && ids[student.id] > 1) {
        student.remark += std::string(student.remark.empty() ? "" : "; ") + "another row has the same id";
      }
      std::string stem = clip(student.report_name.empty() ? student.name : student.report_name, 200);
      std::ranges::replace(stem, '/', '-');
      student.report_name = stem + ".txt";
      for (int count = 2; !report_names.insert(student.report_name).second; ++count) {
        student.report_name = fmt::format("{}-{}.txt", stem, count);
      }
    }
  }

  Class found_;
};

}  // namespace

Result<Class> find_students(const std::vector<std::string>& paths) { return ClassFinder().find(paths); }

Result<void> write_roll(const v1::Versions& entries, std::map<std::string, std::string> starts,
                        const std::string& folder) {
  std::string roll;
  for (const v1::Entrant& entrant : entries.entrants()) {
    const auto name = check_name(entrant.name());
    if (!name) return fail(name.error());
    std::error_code error;
    fs::create_directories(fs::path(folder) / *name, error);
    if (error) return fail("{}: {}", printable(folder), error.message());
    roll +=
        fmt::format("{}\t{}\t{}\t{}\t{}\n", *name, entrant.full_name(), entrant.id(), entrant.problem(), starts[*name]);
  }
  return roll.empty() ? Result<void>() : replace_private_file(fs::path(folder) / roll_file, roll);
}

}  // namespace letterpile::local
