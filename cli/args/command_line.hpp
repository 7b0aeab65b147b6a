// Commands and their flags. CLI11 stands behind this header because it is slow to compile.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/number.hpp"
#include "base/result.hpp"
#include "base/text.hpp"
#include "cli/args/command_tree.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace letterpile::cli {

enum class Exit { done = 0, failed = 1, usage = 2 };

/// Prints a line on standard error.
void tell(const std::string& line);

/// Prints the error on standard error, and gives back `status`.
Exit report(const Error& error, Exit status = Exit::failed);

/// The status for a command's result, whose error is printed.
inline Exit report(const Result<void>& result) { return result ? Exit::done : report(result.error()); }

/// What the commands of one command line keep beside CLI11's tree.
struct Declarations {
  std::map<const CLI::Option*, std::string> variables;  ///< Of the environment.
  /// For a flag, the one whose presence keeps its variable from being read.
  std::map<const CLI::Option*, const CLI::Option*> rivals;
  /// Each flag with one that it needs, where a config file may yet hold that. Only the command line is held to them.
  std::vector<std::pair<const CLI::Option*, const CLI::Option*>> needed;
  std::function<Exit()> chosen;  ///< The action of the command that was given.
};

/// A declared flag, for adding conditions to.
class Flag {
 public:
  Flag(CLI::Option* option, Declarations* declared) : option_(option), declared_(declared) {}

  Flag required();
  Flag excludes(Flag other);
  Flag needs(Flag other);
  /// May be given many times; its reader sees each value.
  Flag repeatable();
  /// Falls back on an environment variable that is not empty. `needs` and `excludes` take no notice of that.
  Flag environment(const std::string& variable);
  /// That variable is not read if `rival` is on the command line.
  Flag environment_unless(Flag rival);
  /// Shows `text` as the default in the help.
  Flag shown_default(const std::string& text);
  /// Lists it under this heading in the help.
  Flag group(const std::string& heading);
  /// Leaves it out of the help and the manual page. Completion still offers it.
  Flag hidden() { return group(""); }
  /// Adds to its help.
  Flag remark(const std::string& text);

  /// For an action: whether it got a value, from whatever source.
  bool given() const;

 private:
  CLI::Option* option_;
  Declarations* declared_;
};

/// For `Command::parsed`: reads one of a few words.
template <typename Value>
auto one_of(std::vector<std::pair<std::string, Value>> words) {
  return [words = std::move(words)](const std::string& given) -> Result<Value> {
    std::string others;
    for (const auto& [word, value] : words) {
      if (word == given) return value;
      if (word != words.back().first) others += (others.empty() ? "" : ", ") + word;
    }
    if (words.size() == 2) return fail("{} is neither '{}' nor '{}'", quote(given), others, words.back().first);
    return fail("{} is not {} or {}", quote(given), others, words.back().first);
  };
}

/// A command such as `solve`. A name that starts with `--` declares a flag, and any other a positional argument.
/// `value` names the value in the help, such as FILE. Targets must outlive the run: the action usually owns them.
class Command {
 public:
  /// Takes one value in, or says what is wrong with it. A refusal is wrong usage, and so is an empty value.
  using Reader = std::function<Result<void>(const std::string&)>;

  Command(CLI::App* app, Declarations* declared) : app_(app), declared_(declared) {}

  /// `example` is shown at the end of the help, and may hold several lines.
  Command subcommand(const std::string& name, const std::string& summary, const std::string& example);
  /// What to do when this command is the one given.
  void action(std::function<Exit()> run);
  /// All that has been declared on it and below it.
  CommandInfo describe() const;
  /// A flag that has been declared on it.
  Flag flag(const std::string& name) const;

  Flag option(const std::string& name, const std::string& value, const std::string& help, Reader reader);
  Flag toggle(const std::string& name, bool& target, const std::string& help);
  Flag text(const std::string& name, const std::string& value, std::string& target, const std::string& help);
  Flag texts(const std::string& name, const std::string& value, std::vector<std::string>& target,
             const std::string& help);
  /// Adds `--config FILE`, a file of `flag = value` lines for this command. The command line wins over the file.
  void config_file(const std::string& help);

  /// A flag whose value `parse` turns into a Result of the target's type.
  template <typename Target, typename Parse>
  Flag parsed(const std::string& name, const std::string& value, Target& target, Parse parse, const std::string& help) {
    return option(name, value, help, [&target, parse = std::move(parse)](const std::string& given) -> Result<void> {
      auto result = parse(given);
      if (!result) return fail(result.error());
      target = std::move(*result);
      return {};
    });
  }

  /// An integer or decimal from `low` to `high`. The target is a Number or an optional one.
  template <typename Target, typename Number>
  Flag number(const std::string& name, const std::string& value, Target& target, Number low, Number high,
              const std::string& help) {
    const auto parse = [low, high](const std::string& given) -> Result<Number> {
      if (const auto read = number_from<Number>(given); read >= low && read <= high) return *read;
      return fail("{} is not a {}number from {} to {}", quote(given), std::integral<Number> ? "whole " : "", low, high);
    };
    return parsed(name, value, target, parse, help);
  }

  Flag seed(std::optional<std::uint64_t>& target, const std::string& help) {
    return number("--seed", "N", target, std::uint64_t{0}, UINT64_MAX, help);
  }

  /// The number of a match or a tournament.
  Flag id(const std::string& name, std::uint32_t& target, const std::string& help) {
    return number(name, "ID", target, 1U, UINT32_MAX, help);
  }

 private:
  CLI::App* app_;
  Declarations* declared_;
};

class CommandLine {
 public:
  CommandLine(const std::string& summary, const std::string& version);
  ~CommandLine();

  Command root() { return {app_.get(), &declared_}; }
  /// Parses the arguments and runs the chosen command's action.
  Exit run(int count, const char* const* arguments);

 private:
  std::unique_ptr<CLI::App> app_;
  Declarations declared_;
};

}  // namespace letterpile::cli
