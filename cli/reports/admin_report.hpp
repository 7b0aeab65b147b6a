// What the commands of `admin` print.
#pragma once

#include <string>

#include "proto/protocol.hpp"
#include "server/check.hpp"

namespace letterpile::cli {

std::string unmark_json(const std::string& name);
std::string token_json(const std::string& name, const std::string& token);
std::string rename_json(const std::string& name, const std::string& old_name);
std::string checked_store_json(const server::CheckedStore& store);

std::string format_accounts(const v1::Accounts& list);
std::string format_console_sessions(const v1::ConsoleSessions& list);
std::string format_host_actions(const v1::HostActions& list);
std::string format_health(const v1::Health& health);

}  // namespace letterpile::cli
