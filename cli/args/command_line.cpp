#include "cli/args/command_line.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <set>
#include <span>

#include "base/ascii.hpp"
#include "base/file.hpp"
#include "cli/args/command_words.hpp"
#include "cli/args/settings_file.hpp"

namespace letterpile::embedded {
std::span<const std::pair<std::string_view, std::string_view>> details();
}

namespace letterpile::cli {
namespace {

/// The text of cli/details/NAME.txt for the command `letterpile NAME`, or nothing.
std::string details_of(const CLI::App& app) {
  if (app.get_parent() == nullptr || app.get_parent()->get_parent() != nullptr) return "";
  for (const auto& [file, text] : embedded::details()) {
    if (file == app.get_name() + ".txt") return std::string(text);
  }
  return "";
}

/// The innermost command that was given, and the words that call it.
std::pair<const CLI::App*, std::string> given_command(const CLI::App& root) {
  const CLI::App* app = &root;
  std::string words = root.get_name();
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    words += " " + app->get_name();
  }
  return {app, words};
}

constexpr std::string_view example_heading = "Example:\n  ";
/// For `CLI::Option::expected`.
constexpr int no_upper_bound = -1;

/// Keeps the usage line and the examples the same in every version of CLI11. Later ones rewrap a footer as prose.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_usage(const CLI::App* app, std::string name) const override {
    const std::string usage = Formatter::make_usage(app, name);
    return fmt::format("Usage: {}\n", ascii::trim(std::string_view(usage).substr(usage.find(name))));
  }

  std::string make_footer(const CLI::App* /*app*/) const override { return ""; }

  std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
    const std::string help = Formatter::make_help(app, std::move(name), mode);
    const std::string details = details_of(*app);
    return fmt::format("{}\n\n{}{}{}\n", ascii::trim(help), details, details.empty() ? "" : "\n", app->get_footer());
  }
};

/// Turns `--flag=` into the flag and an empty value. CLI11 would take the next argument for the value.
void part_empty_values(std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    if (!word->starts_with("--") || word->find('=') != word->size() - 1) continue;
    word->pop_back();
    word = words.emplace(std::next(word));
  }
}

CommandInfo describe_app(const CLI::App& app, const std::string& path) {
  const std::string footer = app.get_footer();
  CommandInfo info{app.get_name(), path, app.get_description(),
                   replace_all(footer.substr(std::min(footer.size(), example_heading.size())), "\n  ", "\n"),
                   details_of(app)};
  for (const CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr()) continue;
    info.flags.push_back({option->get_lnames().empty() ? "" : "--" + option->get_lnames().front(),
                          option->get_expected_max() == 0 ? "" : option->get_type_name(), option->get_description(),
                          option->get_default_str(), option->get_group().empty()});
  }
  for (const CLI::App* below : app.get_subcommands({}))
    info.commands.push_back(describe_app(*below, path + " " + below->get_name()));
  return info;
}

/// Hands a value to the flag's reader, as if the command line had held it.
Result<void> supply(CLI::Option& option, const std::string& value, const std::string& source) {
  try {
    option.clear();
    option.add_result(value);
    option.run_callback();
  } catch (const CLI::Error& error) {
    return fail("{}: {}", source, printable(error.what()));
  }
  return {};
}

/// Whether this command took the flag, or one above it did, as in `ladder --server ADDRESS final`.
bool is_given(const CLI::App& app, const CLI::Option& flag) {
  for (const CLI::App* level = &app; level != nullptr; level = level->get_parent()) {
    const CLI::Option* option = level->get_option_no_throw(flag.get_name());
    if (option != nullptr && option->count() > 0) return true;
  }
  return false;
}

/// CLI11 would do this too for the commands that were not given, whose flags may share their targets with this one's.
Result<void> apply_environment(CLI::App& app, const Declarations& declared) {
  for (CLI::Option* option : app.get_options()) {
    const auto variable = declared.variables.find(option);
    if (variable == declared.variables.end() || is_given(app, *option)) continue;
    if (declared.rivals.contains(option) && is_given(app, *declared.rivals.at(option))) continue;
    const std::string value = environment_value(variable->second);
    if (value.empty()) continue;
    if (auto supplied = supply(*option, value, variable->second); !supplied) return supplied;
  }
  return {};
}

/// Whether a toggle would read `value` as off. A spare toggle is asked, so that no real one changes.
bool is_off(const std::string& value) {
  CLI::App spare;
  bool on = true;
  return supply(*spare.add_flag("--toggle", on), value, "") && !on;
}

/// Gives each flag its value from the file, unless it or a flag that excludes it already has one.
Result<void> apply_config(CLI::App& app, const std::string& path) {
  const auto settings = read_settings(path);
  if (!settings) return fail(settings.error());
  std::set<const CLI::Option*> overruled;
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() == 0) continue;
    overruled.insert(option);
    for (const CLI::Option* rival : option->get_excludes()) overruled.insert(rival);
  }
  std::set<const CLI::Option*> in_file;
  for (const auto& [place, name, value] : *settings) {
    CLI::Option* option = app.get_option_no_throw("--" + name);
    if (option == nullptr || name == "config" || name == "help") {
      return fail("{}: there is no setting {}; write a flag of --help, '=' and its value", place, quote(name));
    }
    if (!value && option->get_expected_max() > 0) return fail("{}: {} needs '=' and a value", place, name);
    // A toggle that is switched off stands in no other flag's way.
    if (option->get_expected_max() > 0 || !value || !is_off(*value)) {
      for (const CLI::Option* rival : option->get_excludes()) {
        if (in_file.contains(rival))
          return fail("{}: {} excludes {}; keep one of them", place, name, rival->get_single_name());
      }
      in_file.insert(option);
    }
    if (overruled.contains(option)) continue;
    if (auto supplied = supply(*option, value.value_or("true"), place); !supplied) return supplied;
  }
  return {};
}

}  // namespace

void tell(const std::string& line) { fmt::print(stderr, "{}\n", line); }

Exit report(const Error& error, Exit status) {
  std::fflush(stdout);
  tell(error.message);
  return status;
}

Flag Flag::required() { return {option_->required(), declared_}; }
Flag Flag::excludes(Flag other) { return {option_->excludes(other.option_), declared_}; }
Flag Flag::needs(Flag other) { return {option_->needs(other.option_), declared_}; }
Flag Flag::shown_default(const std::string& text) { return {option_->default_str(text), declared_}; }
Flag Flag::group(const std::string& heading) { return {option_->group(heading), declared_}; }
bool Flag::given() const { return option_->count() > 0; }

Flag Flag::environment(const std::string& variable) {
  declared_->variables[option_] = variable;
  option_->description(fmt::format("{} (environment: {})", option_->get_description(), variable));
  return *this;
}

Flag Flag::environment_unless(Flag rival) {
  declared_->rivals[option_] = rival.option_;
  return *this;
}

Flag Flag::remark(const std::string& text) {
  return {option_->description(fmt::format("{}; {}", option_->get_description(), text)), declared_};
}

Flag Flag::repeatable() {
  if (option_->get_positional()) option_->expected(0, no_upper_bound)->allow_extra_args();
  return {option_->multi_option_policy(CLI::MultiOptionPolicy::TakeAll), declared_};
}

Command Command::subcommand(const std::string& name, const std::string& summary, const std::string& example) {
  app_->require_subcommand(0, 1);
  CLI::App* app = app_->add_subcommand(name, summary);
  app->footer(std::string(example_heading) + replace_all(example, "\n", "\n  "));
  return {app, declared_};
}

void Command::action(std::function<Exit()> run) {
  app_->final_callback([app = app_, declared = declared_, run = std::move(run)] {
    if (!app->get_subcommands().empty()) return;
    std::erase_if(declared->needed, [](const auto& need) { return need.first->count() == 0; });
    Result<void> applied = apply_environment(*app, *declared);
    const CLI::Option* config = app->get_option_no_throw("--config");
    if (applied && config != nullptr && config->count() > 0) applied = apply_config(*app, config->results().back());
    if (!applied) throw CLI::ValidationError(applied.error().message);
    for (const auto& [option, other] : declared->needed) {
      if (other->count() == 0) throw CLI::RequiresError(option->get_name(), other->get_name());
    }
    declared->chosen = run;
  });
}

CommandInfo Command::describe() const { return describe_app(*app_, app_->get_name()); }

Flag Command::flag(const std::string& name) const { return {app_->get_option(name), declared_}; }

Flag Command::option(const std::string& name, const std::string& value, const std::string& help, Reader reader) {
  const auto read_each = [name, reader = std::move(reader)](const CLI::results_t& values) {
    for (const std::string& given : values) {
      if (given.empty()) throw CLI::ValidationError(name, "the value is empty");
      if (const auto read = reader(given); !read) throw CLI::ValidationError(name, read.error().message);
    }
    return true;
  };
  return {app_->add_option(name, read_each, help)->type_name(value), declared_};
}

Flag Command::toggle(const std::string& name, bool& target, const std::string& help) {
  return {app_->add_flag(name, target, help), declared_};
}

Flag Command::text(const std::string& name, const std::string& value, std::string& target, const std::string& help) {
  return option(name, value, help, [&target](const std::string& given) {
    target = given;
    return Result<void>();
  });
}

Flag Command::texts(const std::string& name, const std::string& value, std::vector<std::string>& target,
                    const std::string& help) {
  const auto append = [&target](const std::string& given) {
    target.push_back(given);
    return Result<void>();
  };
  return option(name, value, help, append).repeatable();
}

void Command::config_file(const std::string& help) {
  option("--config", "FILE", help, [app = app_, declared = declared_](const std::string&) {
    for (CLI::Option* option : app->get_options()) {
      for (CLI::Option* other : option->get_needs()) {
        declared->needed.emplace_back(option, other);
        option->remove_needs(other);
      }
    }
    return Result<void>();
  });
  // CLI11 would check what each flag needs before the file is read, and later versions before any reader runs.
  app_->get_option("--config")->trigger_on_parse();
}

CommandLine::CommandLine(const std::string& summary, const std::string& version)
    : app_(std::make_unique<CLI::App>(summary, "letterpile")) {
  app_->set_version_flag("--version", "letterpile " + version);
  app_->footer(std::string(example_heading) + "letterpile help play");
  app_->formatter(std::make_shared<HelpFormatter>());
  app_->get_formatter()->column_width(34);
  app_->get_formatter()->label("SUBCOMMAND", "COMMAND");
}

CommandLine::~CommandLine() = default;

Exit CommandLine::run(int count, const char* const* arguments) {
  std::vector<std::string> words(arguments + std::min(count, 1), arguments + count);
  part_empty_values(words);
  if (const auto resolved = resolve_command(root().describe(), words); !resolved)
    return report(resolved.error(), Exit::usage);
  try {
    app_->parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& help_or_version) {
    app_->exit(help_or_version);
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    return report({fmt::format("{}\nSee '{} --help'.", printable(error.what()), given_command(*app_).second)},
                  Exit::usage);
  }
  if (!declared_.chosen) return report({app_->help()}, Exit::usage);
  return declared_.chosen();
}

}  // namespace letterpile::cli
