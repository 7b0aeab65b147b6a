// The languages that programs can be handed in in: how each is recognised, built and run.
#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"
#include "bot/program/sandbox/spec.hpp"

namespace letterpile::bot {

struct Language {
  std::string name;
  std::string title;
  /// Of its source files, with the dot.
  std::vector<std::string> extensions;
  /// What its commands run, and patterns of the other paths that they read: see view.hpp.
  std::vector<std::string> programs;
  std::vector<std::string> paths;
  /// Shell commands, with the source files as "$@" and the one that starts the program as $MAIN. `build` may be empty.
  std::string build;
  std::string run;
  /// Text that tells the main file from the others, where their names do not.
  std::string main_marker;
  size_t memory_mb = SandboxLimits().memory_mb;
  ProgramFile starter;
  /// The Debian packages that it needs, if they are known.
  std::string packages;
  /// Fits a program's files and variables to the commands, before the build. It may be null.
  void (*adapt)(SandboxSpec&) = nullptr;
  /// Whether a build may have to compile the language's own library first, and so gets more time and space.
  bool builds_library = false;
};

using Languages = std::vector<Language>;

/// Python, C, C++, Java, JavaScript, Rust and Go.
Languages builtin_languages();

/// Takes out the languages whose programs this machine lacks, and gives a sentence about each.
std::vector<std::string> drop_missing(Languages& languages);

/// The paths of the files that are in this language.
std::vector<std::string> sources_of(const Language& language, const ProgramFiles& files);

/// That of the file that `starts`, or the only one among the files, or else that of the file called `main`. Null if
/// there is none of them at all.
Result<const Language*> recognise(const Languages& languages, const ProgramFiles& files);

/// The source file that starts the program.
Result<std::string> find_main(const Language& language, const ProgramFiles& files);

}  // namespace letterpile::bot
