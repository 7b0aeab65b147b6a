// What a source file says of itself: whether a program can start there, and what else it needs.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace letterpile::server {

/// The built-in languages. Headers are in `c`, whichever of C and C++ includes them.
enum class SourceLanguage { none, python, c, cpp, java, javascript, rust, go };

SourceLanguage language_of_file(std::string_view path);
/// By its Language.name.
SourceLanguage language_called(std::string_view name);
bool is_header(std::string_view path);
bool is_named_main(std::string_view path);

using Names = std::set<std::string, std::less<>>;

struct SourceFacts {
  /// It has a main function, or statements that run when it does.
  bool can_start = false;
  /// It runs those only if it is not imported.
  bool guarded = false;
  bool reads_input = false;
  bool uses_test_library = false;
  /// It is Python that imports from its own package with a dot.
  bool imports_relatively = false;
  /// The names by which other files import it, and those that it imports.
  Names known_as;
  Names imports;
  /// Of those, the ones that Python imports something from, as `bot` in `import bot.search`.
  Names packages;
  /// The parts of its strings, any of which may name a file or a folder; and those that start a longer path.
  Names mentions;
  Names path_starts;
};

SourceFacts facts_of(std::string_view path, std::string_view text);

}  // namespace letterpile::server
