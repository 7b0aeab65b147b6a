#include "cli/commands/asking.hpp"

#include "cli/reports/wait_line.hpp"
#include "proto/json.hpp"

namespace letterpile::cli {

const google::protobuf::Message* body_of(const google::protobuf::Message& envelope) {
  const google::protobuf::Reflection& fields = *envelope.GetReflection();
  const auto* body = fields.GetOneofFieldDescriptor(envelope, envelope.GetDescriptor()->FindOneofByName("body"));
  return body == nullptr ? nullptr : &fields.GetMessage(envelope, body);
}

Result<client::Login> Asking::login() const {
  if (!flags.name.empty()) {
    auto login = flags.connection.playing_as(flags.name, false);
    if (login) login->hello.set_read_only(true);  // They may be playing under that name elsewhere.
    return login;
  }
  if (audience_ == Audience::anyone && flags.connection.data.empty()) return flags.connection.as_onlooker();
  auto login = flags.connection.as_host();
  if (!login && audience_ == Audience::author && flags.connection.data.empty())
    return fail("say who you are with --name");
  return login;
}

Result<client::BlockingClient*> Asking::connection() {
  if (connection_) return &*connection_;
  return login().map([this](client::Login as) { return &connection_.emplace(std::move(as)); });
}

Result<v1::ServerMessage> Asking::send() {
  return connection().and_then([this](client::BlockingClient* server) {
    const WaitLine line("Waiting for the server");
    return server->ask(request);
  });
}

tl::unexpected<Error> Asking::misuse(Error error) {
  failure_ = Exit::usage;
  return fail(std::move(error));
}

Result<void> Asking::order(const std::string& sentence, const std::string& json) {
  return send().map([&](const v1::ServerMessage&) {
    fmt::print("{}\n", !flags.json ? sentence : json.empty() ? to_json(*body_of(request)) : json);
  });
}

void Asking::print(const google::protobuf::Message& message, const std::string& text) const {
  flags.json ? print_message(message) : fmt::print("{}", text);
  std::fflush(stdout);
}

Command CommandGroup::add(const std::string& name, const std::string& summary, const std::string& arguments,
                          std::function<Result<void>(Asking&)> task, std::optional<Audience> whom) const {
  Command command = Command(parent).subcommand(name, summary, fmt::format("{} {}{}", words, name, arguments));
  if (!whom) whom = audience;
  add_connection_flags(command, flags->connection).shown_default(Address().text());
  if (whom == Audience::named) {
    add_name_flag(command, flags->name, "Your name").required();
  } else {
    add_data_flag(command, flags->connection);
  }
  if (whom == Audience::author) {
    add_name_flag(command, flags->name, "Your name; without it you ask as the host").excludes(command.flag("--data"));
  }
  command.toggle("--json", flags->json, "Print lines of JSON");
  command.action([given = flags, whom, task = std::move(task)] {
    Asking server(*given, *whom);
    return server.status_of(task(server));
  });
  return command;
}

}  // namespace letterpile::cli
