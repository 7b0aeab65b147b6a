// What the commands that ask a server share: their flags, the connection, and how a reply is printed.
//
// A new command is one call of `ServerCommands::add`, whose task fills in `Asking::request` and then calls `order`,
// `show` or `ask`.
#pragma once

#include <memory>

#include "cli/flags/connection_flags.hpp"
#include "cli/reports/match_report.hpp"
#include "client/blocking_client.hpp"

namespace letterpile::cli {

/// Whom a command is for. One for an author takes `--name`, and without it asks as the host; a `named` one needs it.
enum class Audience { anyone, named, author, host };

struct AskingFlags {
  ConnectionFlags connection;
  std::string name;  ///< If set, whom to connect as.
  bool json = false;
};

/// The member of a request's or a reply's `body` that is set, if any is.
const google::protobuf::Message* body_of(const google::protobuf::Message& envelope);

/// One run of a command.
class Asking {
 public:
  Asking(const AskingFlags& given, Audience audience) : flags(given), audience_(audience) {}

  const AskingFlags& flags;
  /// What the next call sends.
  v1::ClientMessage request;

  Result<client::Login> login() const;
  /// Connects at the first call.
  Result<client::BlockingClient*> connection();
  /// For a task to return, so that the command's status says wrong usage.
  tl::unexpected<Error> misuse(Error error);
  Exit status_of(const Result<void>& result) const { return result ? Exit::done : report(result.error(), failure_); }

  /// Gives the reply, or its error.
  Result<v1::ServerMessage> send();

  /// The same for a reply that must be a `Reply`.
  template <typename Reply>
  Result<Reply> ask() {
    const auto reply = send();
    if (!reply) return fail(reply.error());
    if (const auto* body = dynamic_cast<const Reply*>(body_of(*reply))) return *body;
    return fail(client::error_of(*reply));
  }

  /// Gives the first page, with the `items` of all pages. `move_on` sets the request's cursor from the items so far.
  template <typename Page, typename Items, typename MoveOn>
  Result<Page> ask_all(Items* (Page::*items)(), MoveOn move_on) {
    Result<Page> all = ask<Page>();
    if (!all) return all;
    Items& gathered = *((*all).*items)();
    for (int before = 0; gathered.size() > before;) {
      before = gathered.size();
      move_on(gathered);
      Result<Page> page = ask<Page>();
      if (!page) return page;
      gathered.MergeFrom(*((*page).*items)());
    }
    return all;
  }

  /// Prints the reply as JSON, or the text that `format` makes of it.
  template <typename Reply, typename Format>
  Result<void> show(Format format) {
    return ask<Reply>().map([&](const Reply& reply) { print(reply, format(reply)); });
  }

  /// For a reply that says only that it was done. Prints `sentence`, or as JSON the request, unless `json` is given.
  Result<void> order(const std::string& sentence, const std::string& json = "");

  /// Prints `text`, or the message as JSON.
  void print(const google::protobuf::Message& message, const std::string& text) const;

  /// Prints `text`, or a line of JSON for each item.
  template <typename Items>
  void print_each(const Items& items, const std::string& text) const {
    if (!flags.json) return fmt::print("{}", text);
    for (const auto& item : items) print_message(item);
  }

 private:
  Audience audience_;
  Exit failure_ = Exit::failed;
  std::optional<client::BlockingClient> connection_;
};

/// The commands below `parent`. They share their flags, so `admin --data DIR players` works too.
struct CommandGroup {
  Command parent;
  std::string words;  ///< That call the parent, such as `letterpile admin`.
  Audience audience;  ///< Of a command that names none.
  std::shared_ptr<AskingFlags> flags = std::make_shared<AskingFlags>();

  /// Declares a command with the flags that its audience needs, and `--json`. `arguments` follow its name in its
  /// example.
  Command add(const std::string& name, const std::string& summary, const std::string& arguments,
              std::function<Result<void>(Asking&)> task, std::optional<Audience> whom = {}) const;
};

/// `Options` holds what the commands' own flags and arguments set.
template <typename Options>
struct ServerCommands {
  using Task = std::function<Result<void>(Asking&, const Options&)>;

  CommandGroup group;
  std::shared_ptr<Options> options = std::make_shared<Options>();

  Command add(const std::string& name, const std::string& summary, const std::string& arguments, Task task,
              std::optional<Audience> audience = {}) const {
    const auto run = [given = options, task = std::move(task)](Asking& server) { return task(server, *given); };
    return group.add(name, summary, arguments, run, audience);
  }

  /// For the commands below one that was added.
  ServerCommands below(Command command, Audience audience) const {
    return {{command, group.words + " " + command.describe().name, audience, group.flags}, options};
  }
};

}  // namespace letterpile::cli
