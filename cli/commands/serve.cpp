// `letterpile serve`: the match server, with its house bots.
#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "base/file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/connection_flags.hpp"
#include "cli/flags/ladder_flags.hpp"
#include "cli/flags/language_flags.hpp"
#include "cli/flags/limit_flags.hpp"
#include "cli/flags/list_flags.hpp"
#include "cli/reports/qr_code.hpp"
#include "client/matchmaker.hpp"
#include "local/house.hpp"
#include "local/own_worker.hpp"
#include "proto/name.hpp"
#include "proto/transport/tls.hpp"
#include "server/accounts/class_list.hpp"
#include "server/log/log.hpp"
#include "server/net/origin_policy.hpp"
#include "server/site/pages.hpp"

namespace letterpile::cli {
namespace {

struct ServeOptions {
  server::ServerOptions server = local::default_server_options();
  std::optional<Address> listen;
  bool lan = false;
  std::map<std::string, std::string> dictionaries;  ///< Paths, by name.
  ListOptions list;
  /// By the name of a list, or `roster`. The one that was given without a name is under the empty one.
  std::map<std::string, std::string> encodings;
  std::string roster;
  LadderFlags ladder;
  /// One core is left for the server.
  std::uint32_t worker_slots = std::max(local::usable_cores(), 2U) - 1;
  std::string languages;
  server::LogLevel log_level = server::LogLevel::info;
};

/// An address, where the host `*` stands for all of this machine's.
Result<Address> parse_listen(const std::string& given) {
  if (!given.starts_with("*")) return Address::parse(given);
  return Address::parse("any" + given.substr(1)).map([](const Address& address) { return Address{"*", address.port}; });
}

Result<void> add_dictionary_path(const std::string& given, std::map<std::string, std::string>& paths) {
  const size_t equals = given.find('=');
  const std::string name = given.substr(0, equals);
  if (equals == std::string::npos || !check_name(name) || name.find('.') != std::string::npos) {
    return fail("write NAME=FILE, such as french=liste.txt, with a name of letters, digits, '-' and '_'");
  }
  if (name == builtin_list_name || !paths.emplace(name, given.substr(equals + 1)).second) {
    return fail("there is already a list called {}", quote(name));
  }
  return {};
}

Result<void> add_encoding(const std::string& given, std::map<std::string, std::string>& encodings) {
  const size_t equals = given.find('=');
  const std::string list = equals == std::string::npos ? "" : given.substr(0, equals);
  if (encodings.emplace(list, given.substr(equals + 1)).second) return {};
  return fail("a list has one encoding; name the list of each, as in --encoding polish=Windows-1250");
}

/// An encoding without a name is that of the word lists, or of the roster if there are none.
std::string encoding_of(const ServeOptions& options, const std::string& list) {
  auto found = options.encodings.find(list);
  if (found == options.encodings.end() && (options.dictionaries.empty() || options.dictionaries.contains(list))) {
    found = options.encodings.find("");
  }
  return found == options.encodings.end() ? "" : found->second;
}

/// Makes an error's advice fit this command, where an encoding without a name may reach other lists too.
Error naming_list(Error error, const std::string& list) {
  const size_t at = error.message.rfind("NAME, such as");
  if (at != std::string::npos) error.message.insert(at, list + "=");
  return error;
}

Result<void> check_lists(const ServeOptions& options) {
  if (options.dictionaries.empty() && options.list != ListOptions()) {
    return fail("the flags that say how to read a list need --dictionary NAME=FILE");
  }
  for (const auto& [list, encoding] : options.encodings) {
    const bool for_roster = !options.roster.empty() && (list.empty() || list == "roster");
    if (for_roster || (list.empty() ? !options.dictionaries.empty() : options.dictionaries.contains(list))) continue;
    return fail("the encoding {} is for no list; it needs --roster FILE, or --dictionary {}=FILE", quote(encoding),
                list.empty() ? "NAME" : printable(list));
  }
  return {};
}

Result<server::ServerOptions> load_settings(const ServeOptions& options) {
  server::ServerOptions settings = options.server;
  settings.network.listen = options.listen.value_or(Address{options.lan ? "*" : Address().host});
  settings.pages = settings.service.solver_withheld ? server::find_page_but_solver : server::find_page;
  const auto data = data_directory(settings.data);
  if (!data) return fail(data.error());
  settings.data = settings.network.data_directory = *data;
  for (const auto& [name, path] : options.dictionaries) {
    ListOptions reading = options.list;
    reading.encoding = encoding_of(options, name);
    auto dealer = load_dealer(path, reading);
    if (!dealer) return fail(naming_list(dealer.error(), name));
    settings.service.dictionaries.emplace(name, std::move(*dealer));
  }
  if (!options.roster.empty()) {
    if (settings.service.admit == server::Admit::anyone)
      return fail("--roster and '--admit anyone' exclude each other");
    const auto roster = read_file(options.roster).and_then([&](const std::string& bytes) {
      return server::parse_class_list(bytes, file_label(options.roster),
                                      {.encoding = encoding_of(options, "roster"), .names_only = true});
    });
    if (!roster) return fail(naming_list(roster.error(), "roster"));
    for (const std::string& warning : roster->warnings) print_notice(options.roster, warning);
    for (const std::string& notice : roster->notices) print_notice(options.roster, notice);
    settings.service.roster.emplace();
    for (const server::ClassMember& member : roster->members) settings.service.roster->insert(name_key(member.name));
  }
  if (auto applied = apply_ladder_flags(options.ladder, settings); !applied) return fail(applied.error());
  return settings;
}

/// An address of a TLS server that clients will accept: a public one, or `own` if the certificate covers it.
std::optional<Address> certified_address(const Address& own, const server::NetworkOptions& network) {
  for (const std::string& url : network.public_urls) {
    if (const auto address = server::parse_public_url(url); address && address->tls) {
      return Address{address->host, address->port, true};
    }
  }
  const auto certificate = TlsContext::for_server(network.tls_certificate, network.tls_key);
  if (certificate && certificate->names(own.host)) return own;
  return std::nullopt;
}

/// The first public URL, if a web server must stand there: it has a path, or has TLS where this server has none.
std::optional<Address> proxy_address(const Address& own, const std::vector<std::string>& public_urls) {
  if (public_urls.empty()) return std::nullopt;
  const Result<Address> url = server::parse_public_url(public_urls.front());
  return url && (!url->path.empty() || (url->tls && !own.tls)) ? std::optional(*url) : std::nullopt;
}

bool is_everywhere(const Address& bound) { return bound.host == "0.0.0.0" || bound.host == "::"; }

/// How others reach a server.
struct WayIn {
  Address address;
  bool known = false;  ///< Otherwise `HOST` stands for a name that only the host knows.
  std::string page;
};

WayIn way_in(const Address& bound, const server::NetworkOptions& network) {
  const std::vector<std::string>& public_urls = network.public_urls;
  Address own = bound;
  if (is_everywhere(bound)) {
    const auto ips = server::lan_ips();
    own.host = ips.empty() ? Address().host : ips.front();
  }
  std::optional<Address> known = proxy_address(own, public_urls);
  if (!known) known = own.tls ? certified_address(own, network) : own;
  const Address address = known.value_or(Address{"HOST", own.port, own.tls});
  std::string page = fmt::format("{}://{}/", address.tls ? "https" : "http", address.host_and_port());
  if (!public_urls.empty()) page = public_urls.front();
  return {address, known.has_value(), page};
}

std::string how_to_join(const Address& bound, const server::ServerOptions& settings) {
  const auto [address, known, page] = way_in(bound, settings.network);
  client::Login guest{.endpoint = {.address = address}};
  guest.hello.set_join_code(settings.service.join_code);
  const std::string flags = client::server_flags(guest);
  std::string text = fmt::format(
      "  in a browser    {}\n"
      "  in a terminal   letterpile play {}\n"
      "  with a bot      letterpile bot {} --name NAME --seek\n",
      page, flags, flags);
  if (settings.service.ladder) text += fmt::format("  on the ladder   letterpile submit {} --name NAME FILE\n", flags);
  if (!known) text += "For HOST, use the name on the certificate.\n";
  if (known && is_everywhere(bound) && isatty(STDOUT_FILENO) != 0) text += "\n" + draw_qr_code(page);
  if (bound.host == Address().host && settings.network.public_urls.empty())
    text += "Only this machine can join; --lan lets others in.\n";
  return text;
}

/// The flags of the server's own worker, or none if it is to have none. What would stop that worker stops the server.
Result<std::vector<std::string>> own_worker_flags(const ServeOptions& options, const std::string& data) {
  std::vector<std::string> flags;
  if (!options.ladder.on || options.worker_slots == 0) return flags;
  std::vector<std::string> missing;  // The worker names them.
  if (const auto usable = usable_languages(options.languages, missing); !usable) {
    return fail("{}\nWith --workers 0, the server runs no program itself, and waits for other workers.",
                usable.error().message);
  }
  flags = {"--data=" + data, fmt::format("--slots={}", options.worker_slots)};
  if (!options.languages.empty()) flags.push_back("--languages=" + options.languages);
  return flags;
}

/// A thread that maps memory, or that shares a heap, may have to wait for a background thread that has no processor.
void tune_allocator() {
#ifdef M_MMAP_THRESHOLD
  // Above a request, a deal or a search's table. Left to itself, glibc keeps the largest block that each thread frees.
  constexpr int large_bytes = 4 << 20;
  constexpr int most_heaps = 64;  // More than the server has threads.
  mallopt(M_MMAP_THRESHOLD, large_bytes);
  mallopt(M_TRIM_THRESHOLD, large_bytes);
  mallopt(M_ARENA_MAX, most_heaps);
#endif
}

Exit run_serve(const ServeOptions& options) {
  auto settings = check_lists(options).and_then([&] { return load_settings(options); });
  // Status 2 tells a service manager that starting again will not help.
  if (!settings) return report(settings.error(), Exit::usage);
  settings->page_url = [network = settings->network](const Address& bound) {
    const std::string page = way_in(bound, network).page;
    return page.ends_with('/') ? page : page + '/';
  };
  const auto worker_flags = own_worker_flags(options, settings->data);
  if (!worker_flags) return report(worker_flags.error(), Exit::usage);
  // A reader of the output may leave. Child processes would inherit SIG_IGN, and do not inherit a handler.
  std::signal(SIGPIPE, [](int /*number*/) {});
  tune_allocator();
  server::set_log_level(options.log_level);
  const auto server = server::Server::open(*settings);
  server::flush_log();
  if (!server) return report(server.error(), server.error().lasting ? Exit::usage : Exit::failed);
  (*server)->stop_on_signals();

  const Address address = (*server)->address();
  const auto announce = [&] {
    log(server::LogLevel::info, "serving",
        {{"address", address.text()}, {"data", settings->data}, {"version", settings->service.version}});
    fmt::print("listening on {}\n{}", address.host_and_port(), how_to_join(address, *settings));
    std::fflush(stdout);
  };
  local::House house;
  if (const auto opened = house.open(**server, settings->service, announce); !opened) return report(opened.error());
  std::optional<local::OwnWorker> worker;
  if (!worker_flags->empty()) worker.emplace(**server, *worker_flags);
  if (const auto ran = (*server)->run(); !ran) {
    server::flush_log();
    return report(ran.error());
  }
  log(server::LogLevel::info, "stopped");
  return Exit::done;
}

}  // namespace

void add_serve(Command root) {
  const auto options = std::make_shared<ServeOptions>();
  server::ServerOptions& server = options->server;
  Command command = root.subcommand("serve", "Host matches", "letterpile serve --lan --join-code k7m2-x9qd");
  Flag listen = command
                    .parsed("--listen", "HOST:PORT", options->listen, parse_listen,
                            "Where to listen; * is every address, port 0 a free one")
                    .shown_default(Address().text());
  listen.excludes(command.toggle("--lan", options->lan, "Let other machines in, and print the address to give them"));
  command.text("--data", "DIR", server.data, "Where to keep names and matches")
      .shown_default("~/.local/share/letterpile/server");
  command.config_file("A file with a line 'flag = value' for any of these flags");
  command.text("--join-code", "CODE", server.service.join_code, "Admit only those who know this code")
      .environment(join_code_variable);
  command.text("--roster", "FILE", options->roster,
               "Admit only the names in this file: one a line, or a class as a table");
  command.parsed("--admit", "enrolled|anyone", server.service.admit,
                 one_of<server::Admit>({{"enrolled", server::Admit::enrolled}, {"anyone", server::Admit::anyone}}),
                 "Whose names to admit (default: anyone may claim one until the host enrols someone)");
  command.text("--tls-cert", "FILE", server.network.tls_certificate, "Use TLS, with this certificate chain");
  command.text("--tls-key", "FILE", server.network.tls_key, "Its private key");
  command.texts("--public-url", "URL", server.network.public_urls,
                "A URL by which a proxy or a DNS name reaches the server");
  command.texts("--trusted-proxy", "ADDRESS", server.network.trusted_proxies,
                "Take visitors' addresses from the X-Forwarded-For of this proxy, or range of proxies");
  command
      .parsed("--clock", "SECONDS+INCREMENT|none", server.service.time_control, TimeControl::parse,
              "The clock of a match that names none")
      .shown_default(server.service.time_control.text());
  add_seconds_flag(command, "--house-time", options->server.service.house_time,
                   "The longest that a house bot thinks about a move");
  using enum server::LogLevel;
  const auto levels =
      one_of<server::LogLevel>({{"debug", debug}, {"info", info}, {"warning", warning}, {"error", error}});
  command.parsed("--log-level", "LEVEL", options->log_level, levels, "debug, info, warning or error")
      .shown_default("info");
  command
      .option("--dictionary", "NAME=FILE", "Offer a word list to players; may be repeated",
              [&paths = options->dictionaries](const std::string& given) { return add_dictionary_path(given, paths); })
      .repeatable();
  command
      .option(
          "--encoding", "[LIST=]NAME",
          "The encoding of a word list or of 'roster', if it is not Unicode; may be repeated. Without LIST, that of "
          "all word lists, or else of the roster",
          [&encodings = options->encodings](const std::string& given) { return add_encoding(given, encodings); })
      .repeatable();
  command.toggle("--withhold-solver", server.service.solver_withheld,
                 "Do not offer the example solver, which is a whole answer to an assignment");
  add_list_flags(command, options->list);
  const Flag ladder = add_ladder_flags(command, options->ladder);
  command
      .number("--workers", "N", options->worker_slots, 0U, server::most_worker_slots,
              "Slots of the worker that it starts here; 0 for none (default: all cores but one)")
      .needs(ladder)
      .group("Ladder");
  add_languages_flag(command, options->languages).needs(ladder).group("Ladder");
  add_limit_flags(command, server);
  command.action([options] { return run_serve(*options); });
}

}  // namespace letterpile::cli
