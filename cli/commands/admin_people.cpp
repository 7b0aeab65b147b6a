// The commands of `letterpile admin` that say who is who.
#include <sstream>

#include "base/ascii.hpp"
#include "base/file.hpp"
#include "base/private_file.hpp"
#include "base/secret.hpp"
#include "cli/commands/asking.hpp"
#include "cli/commands/commands.hpp"
#include "cli/flags/csv_flags.hpp"
#include "cli/flags/list_flags.hpp"
#include "cli/reports/admin_report.hpp"
#include "cli/reports/card_report.hpp"
#include "proto/name.hpp"
#include "server/documents/tables.hpp"

namespace letterpile::cli {
namespace {

/// With its name, such a file fits in one message.
constexpr size_t most_enrolment_bytes = 1'000'000;

struct PeopleOptions {
  std::string file;
  std::string encoding;
  std::vector<std::string> name_columns;
  std::string name;
  std::string new_name;
  std::vector<std::string> names;
  std::string sheet;
  CsvFlags csv;
  bool dry_run = false;
};

void print_notices(const v1::Enrolment& enrolment, const std::string& prefix) {
  for (std::uint32_t count = 0; const std::string& notice : enrolment.notices()) {
    fmt::print(stderr, "{}{}{}\n", prefix, count++ < enrolment.warnings() ? "warning: " : "", printable(notice));
  }
}

Result<void> print_cards(const v1::Enrolment& enrolment, const PeopleOptions& options, bool json) {
  if (json) {
    for (const v1::Card& card : enrolment.cards()) fmt::print("{}\n", card_json(card));
  } else {
    fmt::print("{}",
               options.csv.on ? server::cards_csv(enrolment, options.csv.decimal_comma) : format_cards(enrolment));
  }
  std::fflush(stdout);
  const Result<Address> page = Address::parse(enrolment.page_url());
  if (!options.dry_run && !enrolment.cards().empty() && page && is_this_machine(page->host)) {
    fmt::print(stderr,
               "The links work only on this machine; start the server with --lan or --public-url for others.\n");
  }
  if (options.sheet.empty()) return {};
  return replace_private_file(options.sheet, format_card_sheet(enrolment)).map([&] {
    fmt::print(stderr, "Open {} in a browser to print the cards.\n", printable(options.sheet));
  });
}

Result<void> enrol_class(Asking& server, const PeopleOptions& options) {
  auto bytes = read_file(options.file);
  if (!bytes) return fail(bytes.error());
  if (bytes->size() > most_enrolment_bytes) {
    return fail("{}: a class may take up to {} kB; export only the columns of the names", file_label(options.file),
                most_enrolment_bytes / 1000);
  }
  server.request.mutable_enrol()->set_file(std::move(*bytes));
  server.request.mutable_enrol()->set_file_name(file_label(options.file));
  server.request.mutable_enrol()->set_encoding(options.encoding);
  server.request.mutable_enrol()->mutable_name_columns()->Add(options.name_columns.begin(), options.name_columns.end());
  server.request.mutable_enrol()->set_dry_run(options.dry_run);
  return server.ask<v1::Enrolment>().and_then([&](const v1::Enrolment& enrolment) {
    const auto& cards = enrolment.cards();
    print_notices(enrolment, file_label(options.file) + ": ");
    const auto added = std::ranges::count_if(cards, &v1::Card::added);
    fmt::print(stderr, "{} {}{}.\n", options.dry_run ? "This would enrol" : "Enrolled",
               counted(added, "person", "people"),
               added == cards.size() ? "" : fmt::format(", beside {} from before", cards.size() - added));
    return print_cards(enrolment, options, server.flags.json);
  });
}

Result<void> print_cards_again(Asking& server, const PeopleOptions& options) {
  server.request.mutable_print_cards()->mutable_names()->Add(options.names.begin(), options.names.end());
  return server.ask<v1::Enrolment>().and_then([&](const v1::Enrolment& enrolment) -> Result<void> {
    if (enrolment.cards().empty()) return fail("nobody is enrolled; see 'letterpile admin enrol --help'");
    print_notices(enrolment, "");
    return print_cards(enrolment, options, server.flags.json);
  });
}

Result<void> reissue_token(Asking& server, const PeopleOptions& options) {
  server.request.mutable_reissue()->set_name(options.name);
  server.request.mutable_reissue()->set_key(make_token());
  return server.ask<v1::Enrolment>().and_then([&](const v1::Enrolment& enrolment) -> Result<void> {
    if (enrolment.cards().empty()) return fail("the server's reply holds no token");
    const v1::Card& card = enrolment.cards(0);
    const std::string line =
        card.code().empty() ? flat_json({{"name", options.name}, {"token", card.token()}}) : card_json(card);
    fmt::print("{}\n", server.flags.json ? line : printable(card.token()));
    fmt::print(stderr, "Give this token to {}, to put in their token file, in LETTERPILE_TOKEN or in the page.\n",
               options.name);
    if (!card.code().empty()) {
      fmt::print(stderr, "Their new code is {}, and their link {}\n", printable(card.code()), printable(card.link()));
    }
    return {};
  });
}

Result<void> rename_player(Asking& server, const PeopleOptions& options) {
  server.request.mutable_rename_player()->set_name(options.name);
  server.request.mutable_rename_player()->set_new_name(options.new_name);
  return server.ask<v1::Renamed>().map([&](const v1::Renamed& renamed) {
    const std::string& name = renamed.player().name();
    fmt::print("{}\n", server.flags.json ? flat_json({{"name", name}, {"old_name", options.name}})
                                         : options.name + " is now called " + printable(name));
  });
}

void add_card_flags(Command command, PeopleOptions& options) {
  add_csv_flags(command, options.csv, "Print a table for a spreadsheet");
  command.text("--sheet", "FILE", options.sheet, "Also write the cards, with QR codes, as a web page to print");
}

}  // namespace

void add_admin_people(const CommandGroup& admin) {
  const ServerCommands<PeopleOptions> commands{admin};
  const auto& options = commands.options;
  Command enrol = commands.add("enrol", "Reserve a class's names, and print a code, a link and a token for each",
                               " class.csv --sheet cards.html", enrol_class);
  enrol.text("file", "FILE", options->file, "One name a line, or a class as a table").required();
  add_encoding_flag(enrol, options->encoding);
  const auto split_columns = [](const std::string& list) -> Result<std::vector<std::string>> {
    std::vector<std::string> columns;
    std::istringstream stream(list);
    for (std::string column; std::getline(stream, column, ',');) columns.emplace_back(ascii::trim(column));
    return columns;
  };
  enrol.parsed("--name-column", "COLUMN,...", options->name_columns, split_columns,
               "The headings or numbers of the columns that make up the name");
  add_card_flags(enrol, *options);
  enrol.toggle("--dry-run", options->dry_run, "Show the names that the file gives, and change nothing")
      .excludes(enrol.flag("--sheet"));

  Command cards = commands.add("cards", "Print the cards of those who are enrolled again", " --sheet cards.html",
                               print_cards_again);
  cards.texts("names", "NAME", options->names, "Only these people");
  add_card_flags(cards, *options);

  commands.add("reissue", "Give a name a new token and code, and print them", " north", reissue_token)
      .parsed("name", "NAME", options->name, check_name, "The player")
      .required();

  Command rename =
      commands.add("rename", "Give a player another name; the old one still signs in", " north Ann.Lee", rename_player);
  rename.parsed("name", "NAME", options->name, check_name, "The player").required();
  rename.parsed("new", "NEW", options->new_name, check_typed_name, "Their new name").required();
}

}  // namespace letterpile::cli
