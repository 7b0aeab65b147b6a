// The flags that say which server to reach, and as whom.
#pragma once

#include "cli/args/command_line.hpp"
#include "client/session.hpp"

namespace letterpile::cli {

inline constexpr const char* join_code_variable = "LETTERPILE_JOIN_CODE";

struct ConnectionFlags {
  std::optional<Address> server;
  std::string join_code;
  std::string tls_authority;
  std::string data;  ///< The server's data directory.

  /// Whether there is a join code other than that of the environment.
  bool has_own_join_code() const;
  /// These flags for a printed command, each after a space. A join code of the environment stays there.
  std::string as_arguments() const;

  /// For a read-only connection without a name.
  client::Login anonymous() const;
  /// The same, unless the flags say nothing and a server runs on the default data directory. Its host then looks at
  /// that one, and needs neither its port nor its join code.
  client::Login as_onlooker() const;
  /// For playing as `name`, with the token from LETTERPILE_TOKEN or from its file, which is made if it is missing.
  /// A token from the variable is saved in that file once the server has accepted it.
  Result<client::Login> playing_as(const std::string& name, bool bot) const;
  /// For the host's requests, with the token from the directory `data`, or else from LETTERPILE_HOST_TOKEN, or else,
  /// for a loopback address only, from the default data directory. Without `server`, a token from a directory goes to
  /// the server that runs there.
  Result<client::Login> as_host() const;
  /// The same for a worker, whose variable is LETTERPILE_WORKER_TOKEN.
  Result<client::Login> as_worker() const;
};

bool is_this_machine(const std::string& hostname);

/// Declares `--server`, `--join-code` and `--tls-ca`, and gives the first.
Flag add_connection_flags(Command command, ConnectionFlags& flags, const std::string& server_help = "The server");

/// Declares `--data` beside those, for a command that needs one of the server's tokens.
Flag add_data_flag(Command command, ConnectionFlags& flags);

/// As `check_name`, and its error offers a name that works.
Result<std::string> check_typed_name(const std::string& typed);

/// Declares `--name`.
Flag add_name_flag(Command command, std::string& name, const std::string& help);

/// `given`, or the default data directory of a server if that is empty.
Result<std::string> data_directory(const std::string& given);

}  // namespace letterpile::cli
