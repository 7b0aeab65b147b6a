// Turns a program's source into something that a sandbox can run. The compiler is in a sandbox too.
#pragma once

#include <memory>
#include <stop_token>

#include "bot/program/sandbox/languages.hpp"

namespace letterpile::bot {

struct Build {
  /// The name of its language. Empty if that is no known one.
  std::string language;
  /// The compiler's words, and then why the program was refused, if it was. It is not safe to print.
  std::string log;
  /// Null if it was refused.
  std::shared_ptr<const SandboxSpec> program;
  /// Whether that is only because this machine does not have its language.
  bool language_missing = false;
};

/// With an empty `language`, that is recognised: among `languages`, the built-in ones and those that are known
/// `elsewhere`, so that it does not depend on what this machine has. An error is this machine's fault, or means that
/// `stop` was requested.
Result<Build> build_program(const Languages& languages, const std::string& language, ProgramFiles files,
                            std::stop_token stop = {}, const Languages& elsewhere = {});

}  // namespace letterpile::bot
