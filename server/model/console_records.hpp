// What the store keeps for the host: sessions of the console, the record of actions, and uploaded word lists.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/secret.hpp"

namespace letterpile::server {

/// Times are in seconds since 1970.
struct ConsoleSessionRecord {
  std::uint32_t id = 0;
  Digest secret_hash{};  ///< Of its link, and of its token once the link is opened.
  std::uint32_t opened_at = 0;
  std::uint32_t expires_at = 0;
  std::string address;
};

/// As the protocol's HostAction, with players by id.
struct ActionRecord {
  std::uint32_t id = 0;
  std::uint32_t at = 0;
  std::string request;
  std::vector<std::uint32_t> players;
  std::vector<std::string> details;  ///< None holds a space.
  std::uint32_t console_session = 0;
  bool failed = false;
};

struct WordListRecord {
  std::string name;
  std::shared_ptr<const std::string> file;  ///< As it was uploaded. In a change, null removes the list.
  std::string options;                      ///< The bytes of the protocol's WordListOptions.
};

struct ConsoleChanges {
  std::vector<ConsoleSessionRecord> sessions;
  std::vector<std::uint32_t> ended_sessions;
  std::vector<ActionRecord> actions;
  std::vector<WordListRecord> word_lists;
};

struct SavedConsole {
  std::vector<ConsoleSessionRecord> sessions;
  std::uint32_t last_session = 0;
  std::uint32_t last_action = 0;
  std::uint32_t last_backup_at = 0;
  std::vector<WordListRecord> word_lists;
};

}  // namespace letterpile::server
