// What the commands of `admin` print.
#pragma once

#include <string>
#include <variant>

#include "proto/protocol.hpp"

namespace letterpile::cli {

using JsonField = std::variant<std::string, bool, size_t>;
/// The line of an object that holds no other.
std::string flat_json(std::initializer_list<std::pair<const char*, JsonField>> fields);

std::string format_accounts(const v1::Accounts& list);
std::string format_console_sessions(const v1::ConsoleSessions& list);
std::string format_host_actions(const v1::HostActions& list);
std::string format_health(const v1::Health& health);

}  // namespace letterpile::cli
