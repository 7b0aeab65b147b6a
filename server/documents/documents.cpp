#include "server/documents/documents.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "server/documents/qr_code.hpp"
#include "server/documents/tables.hpp"

namespace letterpile::server {
namespace {

constexpr Millis document_time{2};

}  // namespace

Later<v1::Csv> Documents::csv(Request request, v1::GetCsv query) {
  if (query.subject_case() == v1::GetCsv::SUBJECT_NOT_SET) {
    co_return refuse(v1::ERROR_CODE_INVALID, "a table needs cards, standings or a ladder");
  }
  co_return co_await jobs_.compute(request, Queue::quick, document_time, [&] {
    v1::Csv table;
    table.set_file(query.has_cards()    ? cards_csv(query.cards(), query.decimal_comma())
                   : query.has_ladder() ? ladder_csv(query.ladder(), query.decimal_comma())
                                        : standings_csv(query.standings(), query.decimal_comma()));
    return table;
  });
}

Later<v1::QrCodes> Documents::qr_codes(Request request, v1::GetQrCodes query) {
  const size_t most = request.session.host ? most_enrolled : 1;
  if (static_cast<size_t>(query.links_size()) > most) {
    co_return refuse(v1::ERROR_CODE_LIMIT, "ask for up to {} at once", counted(most, "QR code"));
  }
  if (std::ranges::any_of(query.links(),
                          [](const auto& link) { return link.empty() || link.size() > most_link_bytes; })) {
    co_return refuse(v1::ERROR_CODE_INVALID, "a QR code holds 1 to {} bytes", most_link_bytes);
  }
  const Queue queue = query.links_size() > 1 ? Queue::slow : Queue::quick;
  co_return co_await jobs_.compute(request, queue, document_time, [&] {
    v1::QrCodes made;
    for (const std::string& link : query.links()) *made.add_codes() = make_qr_code(link);
    return made;
  });
}

}  // namespace letterpile::server
