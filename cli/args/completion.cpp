#include "cli/args/completion.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "engine/level.hpp"
#include "proto/name.hpp"

namespace letterpile::cli {
namespace {

/// The usual values of a flag, with spaces between them.
std::string suggestions_for(const FlagInfo& flag) {
  if (flag.name == "--kind") return "fair winnable random contest";
  if (flag.name == "--seat") return flag.value == "first|second" ? "first second" : "first second random";
  if (flag.name == "--log-level") return "debug info warning error";
  const bool names_a_player = flag.name == "--vs" || flag.name == "--challenge";
  std::string words;
  if (!names_a_player && flag.name != "--level") return words;
  for (const Level level : all_levels) {
    words += fmt::format("{}{}{}", words.empty() ? "" : " ", names_a_player ? house_prefix : "", level_name(level));
  }
  return words;
}

std::string fish_quoted(std::string_view text) {
  return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

}  // namespace

std::string format_bash_completion(const CommandInfo& root) {
  std::string paths;
  std::string cases;
  for (const CommandInfo* command : all_commands(root)) {
    paths += fmt::format("{}'{}'", paths.empty() ? "" : "|", command->path);
    std::string flags = "--help";
    std::string commands;
    for (const CommandInfo& below : command->commands) commands += below.name + " ";
    for (const FlagInfo& flag : command->flags) {
      if (!flag.name.empty()) flags += " " + flag.name;
      if (const std::string values = suggestions_for(flag); !values.empty()) {
        cases += fmt::format("    '{}:{}') words='{}' ;;\n", command->path, flag.name, values);
      }
    }
    cases += fmt::format("    '{}:'*) words='{}' flags='{}' ;;\n", command->path, commands, flags);
  }
  return fmt::format(R"(_letterpile() {{
  local called=letterpile word words='' flags='' current=${{COMP_WORDS[COMP_CWORD]}}
  for word in "${{COMP_WORDS[@]:1:$((COMP_CWORD-1))}}"; do
    case "$called $word" in {}) called="$called $word" ;; esac
  done
  case "$called:${{COMP_WORDS[COMP_CWORD-1]}}" in
{}  esac
  [[ $current == -* ]] && words=$flags
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _letterpile letterpile
)",
                     paths, cases);
}

std::string format_fish_completion(const CommandInfo& root) {
  std::string script = R"(function __letterpile_in
    string match -q -- "$argv[1]" (string join -- ' ' letterpile (commandline -opc)[2..])' '
end
)";
  for (const CommandInfo* command : all_commands(root)) {
    for (const CommandInfo& below : command->commands) {
      script += fmt::format("complete -c letterpile -n \"__letterpile_in '{} '\" -f -a {} -d {}\n", command->path,
                            below.name, fish_quoted(below.summary));
    }
    if (!command->commands.empty()) continue;
    for (const FlagInfo& flag : command->flags) {
      if (flag.name.empty()) continue;
      const std::string values = suggestions_for(flag);
      const std::string takes = !values.empty() ? " -x -a " + fish_quoted(values) : flag.value.empty() ? "" : " -r";
      script += fmt::format("complete -c letterpile -n \"__letterpile_in '{} *'\" -l {}{} -d {}\n", command->path,
                            flag.name.substr(2), takes, fish_quoted(flag.help));
    }
  }
  return script;
}

}  // namespace letterpile::cli
