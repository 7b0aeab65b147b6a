// What the command line holds, as plain values: the source of the manual page and of shell completion.
#pragma once

#include <string>
#include <vector>

namespace letterpile::cli {

struct FlagInfo {
  std::string name;   ///< `--data`; empty for a positional argument.
  std::string value;  ///< `DIR`; empty for a toggle.
  std::string help;
  std::string shown_default;
  bool hidden = false;
};

struct CommandInfo {
  std::string name;
  std::string path;  ///< The words that call it: `letterpile admin ban`.
  std::string summary;
  std::string example;
  std::string details;  ///< Its rules and formats, in lines that are laid out already.
  std::vector<FlagInfo> flags;
  std::vector<CommandInfo> commands;
};

/// `root` and all the commands below it, each before its own.
inline std::vector<const CommandInfo*> all_commands(const CommandInfo& root) {
  std::vector<const CommandInfo*> all{&root};
  for (const CommandInfo& command : root.commands) {
    for (const CommandInfo* below : all_commands(command)) all.push_back(below);
  }
  return all;
}

}  // namespace letterpile::cli
