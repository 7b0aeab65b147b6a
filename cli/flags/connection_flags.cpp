#include "cli/flags/connection_flags.hpp"

#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "base/file.hpp"
#include "base/private_file.hpp"
#include "client/shell.hpp"
#include "proto/name.hpp"
#include "proto/transport/data_socket.hpp"
#include "server/accounts/class_list.hpp"
#include "server/net/sockets.hpp"
#include "server/server.hpp"

namespace letterpile::cli {
namespace {

/// `$XDG_DATA_HOME/letterpile/tokens/HOST_PORT/NAME`, or `HOST_PORT+PREFIX/NAME`. Each server gets a token of its own,
/// so that no host can pose as the player elsewhere. `name` must have passed `check_name`.
Result<std::string> token_path(const Address& server, const std::string& name) {
  // These all mean this machine, and `serve` prints the last two when it listens everywhere.
  constexpr std::array aliases{"127.0.0.1", "::1", "0.0.0.0", "::"};
  const std::string hostname = std::ranges::count(aliases, server.host) > 0 ? "localhost" : name_key(server.host);
  std::string prefix = server.path;
  std::ranges::replace(prefix, '/', '+');
  return xdg_directory("XDG_DATA_HOME", ".local/share").map([&](const std::string& base) {
    return fmt::format("{}/tokens/{}_{}{}/{}", base, hostname, server.port, prefix, name_key(name));
  });
}

/// One of the tokens that a server keeps in its data directory. Unless the flags name a server, that directory becomes
/// the `endpoint` too.
Result<std::string> find_server_token(const ConnectionFlags& flags, std::string_view file, const char* variable,
                                      client::Endpoint& endpoint) {
  const std::string advice = fmt::format("give the server's data directory with --data, or its token in {}", variable);
  if (flags.data.empty()) {
    if (std::string given = environment_value(variable); !given.empty()) return given;
    if (!is_this_machine(endpoint.address.host)) {
      return fail("the token of this machine's server is not sent to {} unasked; {}", endpoint.address.host, advice);
    }
  }
  auto token = data_directory(flags.data).and_then([&](const std::string& directory) {
    if (!flags.server) endpoint.data_directory = directory;
    return read_token(fmt::format("{}/{}", directory, file));
  });
  if (!token) return fail("{}; {}", token.error().message, advice);
  return token;
}

}  // namespace

// `serve` prints the two wildcards when it listens everywhere, and a connection to either stays on this machine.
bool is_this_machine(const std::string& hostname) {
  return server::is_loopback(hostname) || name_key(hostname) == "localhost" || hostname == "0.0.0.0" ||
         hostname == "::";
}

bool ConnectionFlags::has_own_join_code() const { return join_code != environment_value(join_code_variable); }

std::string ConnectionFlags::as_arguments() const {
  std::string text;
  if (server) text += " --server " + client::for_shell(server->text());
  if (has_own_join_code()) text += " --join-code " + client::for_shell(join_code);
  if (!tls_authority.empty()) text += " --tls-ca " + client::for_shell(tls_authority);
  return printable(text);
}

client::Login ConnectionFlags::anonymous() const {
  client::Login login{.endpoint = {.address = server.value_or(Address()), .tls_authority = tls_authority}};
  if (!tls_authority.empty()) login.endpoint.address.tls = true;
  login.hello.set_join_code(join_code);
  login.advice[v1::ERROR_CODE_JOIN_CODE] = ", and give it with --join-code";
  return login;
}

client::Login ConnectionFlags::as_onlooker() const {
  if (server || !join_code.empty() || !tls_authority.empty()) return anonymous();
  const auto host = as_host();
  const bool runs_here = host && connect_to_directory(host->endpoint.data_directory).map(close);
  return runs_here ? *host : anonymous();
}

Result<client::Login> ConnectionFlags::playing_as(const std::string& name, bool bot) const {
  client::Login login = anonymous();
  login.hello.set_name(name);
  login.hello.set_bot(bot);
  login.hello.set_token(environment_value("LETTERPILE_TOKEN"));
  login.advice[v1::ERROR_CODE_NAME_TAKEN] = " (your token came from LETTERPILE_TOKEN)";
  const auto path = token_path(login.endpoint.address, name);
  if (!login.hello.token().empty()) {
    // The variable is also the way to play where no file can be written, so a failure is passed over.
    if (path)
      login.accepted = [file = *path, token = login.hello.token()] { std::ignore = replace_token(file, token); };
    return login;
  }
  const auto token = path.and_then(keep_token);
  if (!token) return fail("{}; to do without a file, put a secret in LETTERPILE_TOKEN", token.error().message);
  login.hello.set_token(*token);
  login.advice[v1::ERROR_CODE_NAME_TAKEN] =
      fmt::format(" (your token is kept in {}; to use another, put it in LETTERPILE_TOKEN)", printable(*path));
  return login;
}

Result<client::Login> ConnectionFlags::as_host() const {
  client::Login login = anonymous();
  const auto token = find_server_token(*this, server::Server::host_token_file, "LETTERPILE_HOST_TOKEN", login.endpoint);
  if (!token) return fail(token.error());
  login.hello.set_host_token(*token);
  return login;
}

Result<client::Login> ConnectionFlags::as_worker() const {
  client::Login login = anonymous();
  const auto token =
      find_server_token(*this, server::Server::worker_token_file, "LETTERPILE_WORKER_TOKEN", login.endpoint);
  if (!token) return fail("{}, or a copy of its file worker-token with --token-file", token.error().message);
  login.hello.set_worker_token(*token);
  return login;
}

Flag add_connection_flags(Command command, ConnectionFlags& flags, const std::string& server_help) {
  const Flag server = command
                          .parsed("--server", "ADDRESS", flags.server, Address::parse,
                                  server_help + ": HOST:PORT, tls://HOST:PORT or its page's URL")
                          .environment("LETTERPILE_SERVER");
  command.text("--join-code", "CODE", flags.join_code, "The join code of a private server")
      .environment(join_code_variable);
  command.text("--tls-ca", "FILE", flags.tls_authority, "Use TLS, and trust this certificate authority alone");
  return server;
}

Flag add_data_flag(Command command, ConnectionFlags& flags) {
  const Flag data = command.text("--data", "DIR", flags.data, "The server's data directory, which holds its tokens");
  command.flag("--server").shown_default("that of --data").environment_unless(data);
  return data;
}

Result<std::string> check_typed_name(const std::string& typed) {
  return check_name(typed).map_error([&](Error error) {
    if (const auto name = server::name_from(typed)) error.message += "; try " + *name;
    return error;
  });
}

Flag add_name_flag(Command command, std::string& name, const std::string& help) {
  return command.parsed("--name", "NAME", name, check_typed_name, help);
}

Result<std::string> data_directory(const std::string& given) {
  if (!given.empty()) return given;
  return xdg_directory("XDG_DATA_HOME", ".local/share").map([](const std::string& base) { return base + "/server"; });
}

}  // namespace letterpile::cli
