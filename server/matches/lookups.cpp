#include "server/matches/lookups.hpp"

#include "base/text.hpp"
#include "proto/convert.hpp"
#include "server/matches/views.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

int page_size(std::uint32_t asked, std::uint32_t most) {
  return static_cast<int>(asked == 0 ? most : std::min(asked, most));
}

v1::ServerMessage history_page(const std::vector<Summary>& summaries, int limit) {
  v1::ServerMessage reply;
  v1::History& history = *reply.mutable_history();
  for (const Summary& summary : summaries) {
    if (history.matches_size() == limit) {
      history.set_next_before_id(history.matches(limit - 1).match_id());
      break;
    }
    *history.add_matches() = summary_view(summary.record, summary.letters);
  }
  return reply;
}

v1::ServerMessage whole_history_page(Archive& archive, const HistoryQuery& query, int limit,
                                     const ServiceLimits& limits) {
  v1::ServerMessage reply;
  auto& matches = *reply.mutable_history()->mutable_whole_matches();
  size_t bytes = 0;
  archive.whole_history(query, [&](MatchRecord record) {
    if (matches.size() == limit || bytes >= bytes_in_a_page_of_matches) {
      reply.mutable_history()->set_next_before_id(matches.rbegin()->match_id());
      return false;
    }
    // A large dictionary is not sent, but reading it is work too.
    if (!record.deal->small()) bytes += record.deal->word_count();
    bytes += (*matches.Add() = match_view(Match(std::move(record), limits, Time(0)), 0, Time(0))).ByteSizeLong();
    return true;
  });
  return reply;
}

v1::ServerMessage words_page(const Dictionary& dictionary, size_t offset) {
  v1::ServerMessage reply;
  reply.mutable_words()->set_word_count(static_cast<std::uint32_t>(dictionary.size()));
  size_t bytes = 0;
  for (; offset < dictionary.size() && bytes < bytes_in_a_page_of_words; ++offset) {
    bytes += (*reply.mutable_words()->add_words() = to_proto(dictionary.words()[offset])).ByteSizeLong() + 2;
  }
  return reply;
}

}  // namespace

Handled Lookups::history(const Request& request, const v1::GetHistory& query) {
  const auto player = query.player().empty() ? nullptr : context_.players.require(query.player());
  if (!player) return refuse(player.error());
  const int limit = page_size(query.limit(), matches_in_a_page);
  // The one beyond the limit shows whether there is another page.
  const HistoryQuery chosen{.player = *player != nullptr ? (*player)->account.id : 0,
                            .tournament = query.tournament_id(),
                            .before = query.before_id() == 0 ? UINT32_MAX : query.before_id(),
                            .limit = limit + 1};
  v1::History standings;
  if (*player != nullptr) {
    const Account& account = (*player)->account;
    *standings.mutable_player() = standing_view(account);
    if (account.contest.has_played()) *standings.mutable_contest() = standing_view(account, RatingKind::contest);
  }
  return send_page(
      request,
      [chosen, limit, standings, whole = query.whole(),
       limits = context_.limits()](Archive& archive) -> Refusable<EncodedReply> {
        if (chosen.tournament != 0 && !archive.has_tournament(chosen.tournament)) {
          return refuse(v1::ERROR_CODE_NOT_FOUND, "there is no tournament {} on this server", chosen.tournament);
        }
        v1::ServerMessage page =
            whole ? whole_history_page(archive, chosen, limit, limits) : history_page(archive.history(chosen), limit);
        page.mutable_history()->MergeFrom(standings);
        return EncodedReply(page);
      });
}

Handled Lookups::leaderboard(const Request& request, const v1::GetLeaderboard& query) {
  v1::ServerMessage reply;
  v1::Leaderboard& board = *reply.mutable_leaderboard();
  const RatingKind kind = query.contest() ? RatingKind::contest : RatingKind::fair;
  for (const bool bots : {false, true}) {
    auto& list = bots ? *board.mutable_bots() : *board.mutable_people();
    for (const Player* player : context_.players.ranking(kind, bots)) {
      if (list.size() == page_size(query.limit(), standings_in_a_list)) break;
      list.Add(standing_view(player->account, kind));
    }
  }
  context_.outbox.reply(request.caller, std::move(reply));
  return {};
}

Handled Lookups::words(const Request& request, const v1::GetWords& query) {
  return send_page(request, [query](Archive& archive) -> Refusable<EncodedReply> {
    if (const auto dictionary = archive.dictionary(query.dictionary_hash()))
      return EncodedReply(words_page(*dictionary, query.offset()));
    return refuse(v1::ERROR_CODE_NOT_FOUND, "this server has no dictionary {}", quote(query.dictionary_hash()));
  });
}

Handled Lookups::send_page(const Request& request, std::function<Refusable<EncodedReply>(Archive&)> fetch) {
  return jobs_.read(request, std::move(fetch), [this](const Request& again, const Refusable<EncodedReply>& page) {
    return page.map([&](const EncodedReply& reply) { context_.outbox.reply(again.caller, reply); });
  });
}

}  // namespace letterpile::server
