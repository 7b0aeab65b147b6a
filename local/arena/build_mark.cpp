#include "local/arena/build_mark.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/secret.hpp"
#include "bot/program/sandbox/spec.hpp"

namespace letterpile::local {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// As a shell would part them, without its expansions. Its operators part words too.
std::vector<std::string> words_of_command(std::string_view command) {
  std::vector<std::string> words(1);
  char open_quote = 0;
  for (size_t at = 0; at < command.size(); ++at) {
    const char byte = command[at];
    if (byte == '\\' && open_quote != '\'' && at + 1 < command.size()) {
      words.back() += command[++at];
    } else if (open_quote == 0 ? byte == '\'' || byte == '"' : byte == open_quote) {
      open_quote = open_quote == 0 ? byte : '\0';
    } else if (open_quote != 0 || std::string_view(" \t\n;&|<>()").find(byte) == std::string_view::npos) {
      words.back() += byte;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

bool is_program_file(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 17> interpreted{".py",  ".pyz",  ".js", ".mjs", ".cjs", ".ts",
                                                         ".jar", ".java", ".go", ".sh",  ".rb",  ".pl",
                                                         ".php", ".lua",  ".jl", ".dll", ".wasm"};
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) &&
         (access(path.c_str(), X_OK) == 0 || std::ranges::count(interpreted, path.extension().string()) > 0);
}

Paths program_files_in(std::string_view command) {
  const char* home = std::getenv("HOME");
  Paths paths;
  std::filesystem::path directory;
  bool after_cd = false;
  for (std::string& word : words_of_command(command)) {
    if (word.starts_with("~/") && home != nullptr) word.replace(0, 1, home);
    if (after_cd) {
      directory /= word;
    } else if (is_program_file(directory / word)) {
      paths.push_back(directory / word);
    }
    after_cd = word == "cd";
  }
  return paths;
}

std::vector<std::filesystem::file_time_type> times_written(const Paths& paths) {
  std::vector<std::filesystem::file_time_type> times;
  times.reserve(paths.size());
  std::error_code ignored;
  for (const auto& path : paths) times.push_back(std::filesystem::last_write_time(path, ignored));
  return times;
}

std::string digest_of_files(const Paths& paths) {
  std::string digests;
  for (const auto& path : paths) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    digests += sha256(content.view());
  }
  return sha256(digests);
}

}  // namespace

BuildMark::BuildMark(const ArenaBot& entrant) {
  if (entrant.sandbox) {
    std::vector<std::string> digests;
    digests.reserve(entrant.sandbox->files.size());
    for (const bot::ProgramFile& file : entrant.sandbox->files) digests.push_back(sha256(file.content) + file.path);
    std::ranges::sort(digests);
    for (const std::string& each : digests) digest_ = sha256(digest_ + each);
    return;
  }
  paths_ = program_files_in(entrant.command);
  written_ = times_written(paths_);
  digest_ = digest_of_files(paths_);
}

bool BuildMark::holds() {
  auto now = times_written(paths_);
  if (now != written_ && digest_of_files(paths_) != digest_) return false;
  written_ = std::move(now);
  return true;
}

}  // namespace letterpile::local
