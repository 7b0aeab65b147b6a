#include "bot/program/sandbox/languages.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <span>

#include "base/ascii.hpp"
#include "base/path_parts.hpp"
#include "bot/program/sandbox/adapters.hpp"
#include "bot/program/sandbox/view.hpp"

namespace letterpile::embedded {
std::span<const std::pair<std::string_view, std::string_view>> starters();
}  // namespace letterpile::embedded

namespace letterpile::bot {
namespace {

ProgramFile starter(std::string_view name) {
  const auto files = embedded::starters();
  return {std::string(name),
          std::string(std::ranges::find(files, name, [](auto& file) { return file.first; })->second)};
}

bool is_source(const Language& language, const ProgramFile& file) {
  return std::ranges::count(language.extensions, path_parts::extension(file.path)) > 0;
}

bool is_called_main(const std::string& path) { return ascii::lowered(path_parts::stem(path)) == "main"; }

}  // namespace

Languages builtin_languages() {
  // The heaps of Java and JavaScript may grow past the limit, so that it is the limit that a forfeit names. Java's
  // starts just under it, and grows only for data that is still alive.
  return {
      {.name = "python",
       .title = "Python",
       .extensions = {".py"},
       .programs = {"python3"},
       .paths = {"/etc/alternatives"},  // NumPy finds its BLAS there.
       .run = R"(if [ -n "$MODULE" ]; then exec python3 -m "$MODULE"; else exec python3 "$MAIN"; fi)",
       .main_marker = "__main__",
       .starter = starter("greedy.py"),
       .packages = "python3",
       .adapt = adapt_python},
      {.name = "c",
       .title = "C",
       .extensions = {".c"},
       .programs = {"gcc", "as", "ld"},
       .paths = {"/usr/include", "/usr/local/include"},
       .build = R"(gcc -O2 -pipe -pthread -I. @.folders -o .program -x c "$@" -lm)",
       .run = "exec ./.program",
       .starter = starter("greedy.c"),
       .packages = "gcc libc6-dev",
       .adapt = adapt_c},
      {.name = "cpp",
       .title = "C++",
       .extensions = {".cpp", ".cc", ".cxx"},
       .programs = {"g++", "as", "ld"},
       .paths = {"/usr/include", "/usr/local/include"},
       .build = R"(g++ -std=gnu++20 -O2 -pipe -pthread -I. @.folders -o .program -x c++ "$@")",
       .run = "exec ./.program",
       .starter = starter("greedy.cpp"),
       .packages = "g++",
       .adapt = adapt_c},
      {.name = "java",
       .title = "Java",
       .extensions = {".java"},
       .programs = {"java", "javac"},
       .paths = {"/etc/java*"},
       .build = R"(javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xms64m -J-Xmx768m \
                     -encoding UTF-8 -proc:none -d .classes "$@")",
       .run = R"(heap=$((MEMORY_MB > 160 ? MEMORY_MB - 80 : MEMORY_MB / 2))
                 exec java -XX:+UseSerialGC -XX:ActiveProcessorCount=1 -XX:-UsePerfData -Xss8m \
                   -Xms${heap}m -Xmn$((heap / 12 + 1))m -XX:MinHeapFreeRatio=5 -Xmx$((MEMORY_MB * 2))m \
                   -cp .classes:.:src:resources:src/main/resources "$CLASS")",
       .main_marker = "void main",
       .starter = starter("Main.java"),
       .packages = "default-jdk-headless",
       .adapt = adapt_java},
      {.name = "javascript",
       .title = "JavaScript",
       .extensions = {".js", ".mjs", ".cjs"},
       .programs = {"node"},
       .paths = {"/usr/share/nodejs"},
       .run = R"(exec node --max-old-space-size=$((MEMORY_MB + 64)) ${PRELOAD:+--require "$PRELOAD"} "$MAIN")",
       .main_marker = "process.stdin",
       .starter = starter("greedy.js"),
       .packages = "nodejs",
       .adapt = adapt_javascript},
      {.name = "rust",
       .title = "Rust",
       .extensions = {".rs"},
       .programs = {"rustc", "cc", "ld"},
       .build = R"(rustc --edition "$EDITION" --print sysroot >/dev/null 2>&1 || EDITION=2021
                   set -- --edition "$EDITION" -C opt-level=3 -C codegen-units=1
                   if [ -n "$LIBRARY" ]; then
                     rustc "$@" --crate-type rlib --crate-name "$CRATE" -o /tmp/libown.rlib "$LIBRARY" || exit
                     set -- "$@" --extern "$CRATE=/tmp/libown.rlib"
                   fi
                   rustc "$@" -C strip=symbols --crate-name program -o .program "$MAIN")",
       .run = "exec ./.program",
       .main_marker = "fn main",
       .starter = starter("greedy.rs"),
       .packages = "rustc",
       .adapt = adapt_rust},
      {.name = "go",
       .title = "Go",
       .extensions = {".go"},
       .programs = {"go"},
       .paths = {"/usr/share/go-*", "/usr/local/go"},
       .build = R"(export CGO_ENABLED=0 GOPROXY=off GOTOOLCHAIN=local GOFLAGS=-buildvcs=false
                   said=$(go mod init "$MODULE" 2>&1) || { echo "$said"; exit 1; }
                   go build -p 1 -ldflags=-s -o .program "${MAIN%/*}")",
       .run = "GOMAXPROCS=1 GOMEMLIMIT=$((MEMORY_MB * 7 / 8))MiB exec ./.program",
       .main_marker = "func main",
       .starter = starter("greedy.go"),
       .packages = "golang-go",
       .adapt = adapt_go,
       .builds_library = true},
  };
}

std::vector<std::string> drop_missing(Languages& languages) {
  std::vector<std::string> sentences;
  std::erase_if(languages, [&](const Language& language) {
    std::vector<std::string> missing = language.programs;
    std::erase_if(missing, [](const std::string& name) { return find_program(name).has_value(); });
    if (missing.empty()) return false;
    sentences.push_back(fmt::format("{} is not offered, since there is no {} in {}{}", language.title,
                                    fmt::join(missing, " or "), system_path,
                                    language.packages.empty() ? "" : "; apt install " + language.packages));
    return true;
  });
  return sentences;
}

std::vector<std::string> sources_of(const Language& language, const ProgramFiles& files) {
  std::vector<std::string> paths;
  for (const ProgramFile& file : files) {
    if (is_source(language, file)) paths.push_back(file.path);
  }
  return paths;
}

Result<const Language*> recognise(const Languages& languages, const ProgramFiles& files) {
  std::vector<const Language*> present;
  std::vector<const Language*> with_main;
  std::vector<std::string> titles;
  for (const Language& language : languages) {
    const std::vector<std::string> sources = sources_of(language, files);
    if (sources.empty()) continue;
    const auto starts = [&](const ProgramFile& file) { return file.starts && is_source(language, file); };
    if (std::ranges::any_of(files, starts)) return &language;
    present.push_back(&language);
    titles.push_back(language.title);
    if (std::ranges::any_of(sources, is_called_main)) with_main.push_back(&language);
  }
  if (present.size() <= 1) return present.empty() ? nullptr : present.front();
  if (with_main.size() == 1) return with_main.front();
  return fail("there are files in {}; call the one that starts the program main, or name the language",
              fmt::join(titles, " and in "));
}

Result<std::string> find_main(const Language& language, const ProgramFiles& files) {
  std::vector<const ProgramFile*> candidates;
  for (const ProgramFile& file : files) {
    if (is_source(language, file)) candidates.push_back(&file);
  }
  const auto prefer = [&](const auto& likely) {
    if (std::ranges::any_of(candidates, likely)) std::erase_if(candidates, std::not_fn(likely));
  };
  prefer([](const ProgramFile* file) { return file->starts; });
  prefer([](const ProgramFile* file) { return is_called_main(file->path); });
  prefer([&](const ProgramFile* file) { return file->content.find(language.main_marker) != std::string::npos; });
  prefer([](const ProgramFile* file) { return file->path.find('/') == std::string::npos; });
  if (candidates.size() == 1) return candidates.front()->path;
  return fail("it is not clear which file starts the program; call that one main{}", language.extensions.front());
}

}  // namespace letterpile::bot
