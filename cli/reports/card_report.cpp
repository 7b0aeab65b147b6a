#include "cli/reports/card_report.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/reports/json_line.hpp"
#include "cli/reports/qr_code.hpp"
#include "client/terminal/columns.hpp"

namespace letterpile::cli {
namespace {

constexpr std::string_view sheet_head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Letterpile cards</title>
<style>
  @page { margin: 10mm }
  body { margin: 0; font: 10pt/1.3 system-ui, sans-serif; color: black; background: white }
  main { display: grid; grid-template-columns: repeat(auto-fill, 94mm) }
  section { display: flex; gap: 2mm; align-items: center; box-sizing: border-box; min-height: 50mm; padding: 3mm;
            border: 1px dashed gray; break-inside: avoid; overflow-wrap: anywhere }
  svg { flex: none; width: 30mm }
  h2 { margin: 0; font-size: 13pt }
  p { margin: 1.5mm 0 0 }
  code { font: bold 19pt ui-monospace, monospace; white-space: nowrap }
  small { font: 7.5pt ui-monospace, monospace }
</style>
<main>
)";

std::string html_text(std::string_view text) {
  std::string safe = printable(text);
  for (const char* mark : {"&", "<", ">", "\"", "'"}) safe = replace_all(safe, mark, fmt::format("&#{};", int{*mark}));
  return safe;
}

}  // namespace

std::string format_cards(const v1::Enrolment& enrolment) {
  client::Rows rows{{"name", "person", "code", "token", "link"}};
  const auto or_dash = [](const std::string& secret) { return secret.empty() ? "-" : printable(secret); };
  for (const v1::Card& card : enrolment.cards()) {
    rows.push_back({printable(card.name()), printable(card.full_name()), or_dash(card.code()), or_dash(card.token()),
                    or_dash(card.link())});
  }
  return client::format_columns(rows, "lllll");
}

std::string card_json(const v1::Card& card) {
  return json_line({{"name", card.name()},
                    {"token", or_null(card.token())},
                    {"code", or_null(card.code())},
                    {"link", or_null(card.link())},
                    {"full_name", card.full_name()},
                    {"id", or_null(card.id())},
                    {"added", card.added()}});
}

std::string format_card_sheet(const v1::Enrolment& enrolment) {
  std::string page(sheet_head);
  for (const v1::Card& card : enrolment.cards()) {
    if (card.code().empty()) continue;
    page += fmt::format(
        "<section>{}<div><h2 dir=\"auto\">{}</h2><p>Scan the square, or open <b>{}<wbr>signin</b> and "
        "type:<p><code>{}</code>"
        "<p>You play as <b>{}</b>. Keep this card to yourself.<p><small>Token for "
        "programs:<br>{}</small></div></section>\n",
        qr_code_svg(card.link()), html_text(card.full_name()), html_text(enrolment.page_url()), html_text(card.code()),
        html_text(card.name()), html_text(card.token()));
  }
  return page + "</main>\n</html>\n";
}

}  // namespace letterpile::cli
