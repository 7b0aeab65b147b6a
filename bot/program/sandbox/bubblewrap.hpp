// The command line that makes a sandbox, and the steps from a fork to it.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "bot/program/child.hpp"
#include "bot/program/sandbox/spec.hpp"

namespace letterpile::bot {

/// The first on the PATH, where a user without root can put a newer one; or else the system's.
std::optional<std::string> find_bubblewrap();

/// Gives what a forked process calls to become bubblewrap, once a byte has come on `gate`. It returns only if it fails.
/// The function owns `streams`, which become the standard ones.
Result<std::function<void(int gate)>> prepare_bubblewrap(const SandboxSpec& spec, std::array<Descriptor, 3> streams);

}  // namespace letterpile::bot
