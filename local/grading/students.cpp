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
#include "proto/name.hpp"
#include "server/ladder/projects/archive.hpp"

namespace letterpile::local {
namespace {

namespace fs = std::filesystem;

/// It has a line for each `v1::Entrant`, with tabs between its fields and the start. The console writes it too.
constexpr std::string_view roll_file = ".letterpile-class";

/// A project may bring a large environment along, of which nothing is kept.
constexpr size_t most_student_bytes = size_t{512} << 20;

/// The plain files in the folder or the zip at `source`, in the order that is quickest to read. None for anything else.
server::ProjectFiles list_files(const std::string& source) try {
  server::ProjectFiles files;
  if (fs::is_regular_file(source)) files = server::list_zip(source).value_or(files);
  std::erase_if(files, [](const server::ProjectFile& file) { return file.kind == v1::ENTRY_KIND_LINK; });
  if (!fs::is_directory(source)) return files;
  for (const auto& entry : fs::recursive_directory_iterator(source)) {
    if (entry.is_symlink() || !entry.is_regular_file()) continue;
    const auto read = [path = entry.path()] { return read_bytes(path, most_student_bytes); };
    files.push_back({entry.path().lexically_relative(source), entry.file_size(), read});
  }
  return files;
} catch (const fs::filesystem_error&) {
  return {};
}

/// A folder or a zip, of which only what lies below `root` counts.
struct Download {
  std::string source;
  std::string root;  ///< Empty, or ending in `/`.
  /// Its files and folders, without the hidden ones.
  std::vector<std::string> names;
  std::optional<std::string> roll;
  server::ProjectFiles files;
  /// The places in `files` of what lies under each name.
  std::map<std::string, std::vector<size_t>> places;

  std::string path_of(const std::string& name) const { return (fs::path(source) / (root + name)).lexically_normal(); }
};

std::string first_part(std::string_view path) { return std::string(path.substr(0, path.find('/'))); }

std::vector<std::string> names_below(const server::ProjectFiles& files, const std::string& root) {
  std::set<std::string> names;
  for (const server::ProjectFile& file : files) {
    if (file.path.starts_with(root)) names.insert(first_part(std::string_view(file.path).substr(root.size())));
  }
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.') || name == "__MACOSX"; });
  return {names.begin(), names.end()};
}

/// Packing a download again often puts it into a folder.
Download look_into(const std::string& source) {
  server::ProjectFiles files = list_files(source);
  Download download{source, "", names_below(files, "")};
  const auto find_roll = [&] {
    return std::ranges::find(files, download.root + std::string(roll_file), &server::ProjectFile::path);
  };
  while (download.names.size() == 1 && find_roll() == files.end() && read_site_names(download.names).empty()) {
    download.root += download.names.front() + "/";
    download.names = names_below(files, download.root);
  }
  if (const auto roll = find_roll(); roll != files.end() && roll->size <= max_file_bytes) {
    std::ignore = roll->read().map([&](std::string text) { download.roll = std::move(text); });
  }
  for (server::ProjectFile& file : files) {
    if (!file.path.starts_with(download.root)) continue;
    file.path.erase(0, download.root.size());
    download.places[first_part(file.path)].push_back(download.files.size());
    download.files.push_back(std::move(file));
  }
  return download;
}

/// The files of the entries, which are given by their names in the download, as the student had them.
Result<v1::Submit> read_entries(const server::ProjectFiles& files, const std::map<std::string, SiteEntry>& entries) {
  v1::Submit submission;
  for (std::uint64_t room = most_student_bytes; const server::ProjectFile& file : files) {
    if (file.size > room) return fail("the files have more than {} MB", most_student_bytes >> 20);
    room -= file.size;
    auto content = file.read();
    if (!content) return fail("{}: {}", quote(file.path), content.error().message);
    submission.add_files()->set_content(std::move(*content));
  }
  // A number at the end of a name is the student's own if it tells two files apart, or if the source refers to it.
  const auto own_name = [&](const SiteEntry& entry) {
    const auto is_alike = [&](const auto& other) { return other.second.unnumbered == entry.unnumbered; };
    const auto refers = [&](const v1::SourceFile& file) {
      return file.content().find('"' + entry.original + '"') != std::string::npos;
    };
    const bool is_own = entry.original != entry.unnumbered && (std::ranges::count_if(entries, is_alike) > 1 ||
                                                               std::ranges::any_of(submission.files(), refers));
    return is_own ? entry.original : entry.unnumbered;
  };
  for (int index = 0; const server::ProjectFile& file : files) {
    const std::string name = first_part(file.path);
    std::string path = own_name(entries.at(name)) + file.path.substr(name.size());
    if (path.starts_with('/')) path.erase(0, 1);
    submission.mutable_files(index++)->set_path(path.empty() ? name : path);
  }
  return submission;
}

void give_files(Student& student, Download& download, const std::map<std::string, SiteEntry>& entries) {
  std::set<size_t> places;
  for (const auto& [name, entry] : entries) places.insert(download.places[name].begin(), download.places[name].end());
  server::ProjectFiles own;
  own.reserve(places.size());
  for (const size_t place : places) own.push_back(download.files[place]);
  student.place = places.empty() ? 0 : *places.begin();
  student.read = std::bind_front(read_entries, std::move(own), entries);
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
    std::map<std::string, std::vector<std::string>> listed;
    for (size_t index = 0; index < paths.size(); ++index) {
      if (entries.empty() || !entries[index]) {
        add_path(paths[index], places[index]);
        continue;
      }
      const std::string folder = (fs::path(paths[index]) / "..").lexically_normal();
      listed[folder].push_back(names[index]);
    }
    for (const auto& [folder, chosen] : listed) {
      Download download = look_into(folder);
      download.names = chosen;
      add_site(download, read_site_names(chosen));
    }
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
      Download download = look_into(path);
      if (download.roll) return add_ladder(download);
      if (const auto entries = read_site_names(download.names); !entries.empty()) return add_site(download, entries);
    }
    student.path = path;
    if (is_folder && fs::is_empty(place, ignored)) student.read = nothing_handed_in;
    found_.students.push_back(student);
  }

  void add_site(Download& download, const std::vector<std::optional<SiteEntry>>& entries) {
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
                                 .report_name = entry.prefix + "feedback"});
      give_files(found_.students.back(), download, own);
    }
    note_class(download, ids.size());
  }

  void add_ladder(Download& download) {
    std::map<std::string, Student> people = parse_roll(*download.roll);
    for (auto& [name, person] : people) person.read = nothing_handed_in;
    for (const std::string& name : download.names) {
      people[name].name = name;
      give_files(people[name], download, {{name, {}}});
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
