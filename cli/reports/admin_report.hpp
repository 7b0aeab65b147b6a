// What the commands of `admin` print.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "proto/protocol.hpp"

namespace letterpile::cli {

using JsonField = std::variant<std::string, bool, size_t>;
/// The line of an object that holds no other.
std::string flat_json(std::initializer_list<std::pair<const char*, JsonField>> fields);

std::string format_accounts(const v1::Accounts& list);
std::string format_console_sessions(const v1::ConsoleSessions& list);
std::string format_host_actions(const v1::HostActions& list);
std::string format_health(const v1::Health& health);

/// `deleted` has the paths of the copies that have been deleted since the reply.
std::string format_erasure(const std::string& name, const v1::Erasure& erasure,
                           const std::vector<std::string>& deleted);
std::string erasure_json(const v1::Erasure& erasure, const std::vector<std::string>& deleted);

}  // namespace letterpile::cli
