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

v1::History history_page(const std::vector<Summary>& summaries, int limit) {
  v1::History page;
  for (const Summary& summary : summaries) {
    if (page.matches_size() == limit) {
      page.set_next_before_id(page.matches(limit - 1).match_id());
      break;
    }
    *page.add_matches() = summary_view(summary.record, summary.letters);
  }
  return page;
}

v1::History whole_history_page(Archive& archive, const HistoryQuery& query, int limit, const ServiceLimits& limits) {
  v1::History page;
  auto& matches = *page.mutable_whole_matches();
  size_t bytes = 0;
  archive.whole_history(query, [&](MatchRecord record) {
    if (matches.size() == limit || bytes >= bytes_in_a_page_of_matches) {
      page.set_next_before_id(matches.rbegin()->match_id());
      return false;
    }
    // A large dictionary is not sent, but reading it is work too.
    if (!record.deal->small()) bytes += record.deal->word_count();
    bytes += (*matches.Add() = match_view(Match(std::move(record), limits, Time(0)), 0, Time(0))).ByteSizeLong();
    return true;
  });
  return page;
}

v1::Words words_page(const Dictionary& dictionary, size_t offset) {
  v1::Words page;
  page.set_word_count(static_cast<std::uint32_t>(dictionary.size()));
  size_t bytes = 0;
  for (; offset < dictionary.size() && bytes < bytes_in_a_page_of_words; ++offset) {
    bytes += (*page.add_words() = to_proto(dictionary.words()[offset])).ByteSizeLong() + 2;
  }
  return page;
}

}  // namespace

Later<Body> Lookups::history(const Request& request, const v1::GetHistory& query) {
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
  return context_.jobs.read(
      request,
      [chosen, limit, standings, whole = query.whole(),
       limits = context_.limits()](Archive& archive) -> Refusable<Body> {
        if (chosen.tournament != 0 && !archive.has_tournament(chosen.tournament)) {
          return refuse(v1::ERROR_CODE_NOT_FOUND, "there is no tournament {} on this server", chosen.tournament);
        }
        v1::History page =
            whole ? whole_history_page(archive, chosen, limit, limits) : history_page(archive.history(chosen), limit);
        page.MergeFrom(standings);
        return page;
      });
}

v1::Leaderboard Lookups::leaderboard(const Request& /*request*/, const v1::GetLeaderboard& query) {
  v1::Leaderboard board;
  const RatingKind kind = query.contest() ? RatingKind::contest : RatingKind::fair;
  for (const bool bots : {false, true}) {
    auto& list = bots ? *board.mutable_bots() : *board.mutable_people();
    for (const Player* player : context_.players.ranking(kind, bots)) {
      if (list.size() == page_size(query.limit(), standings_in_a_list)) break;
      list.Add(standing_view(player->account, kind));
    }
  }
  return board;
}

Later<Body> Lookups::words(const Request& request, const v1::GetWords& query) {
  return context_.jobs.read(request, [query](Archive& archive) -> Refusable<Body> {
    if (const auto dictionary = archive.dictionary(query.dictionary_hash()))
      return words_page(*dictionary, query.offset());
    return refuse(v1::ERROR_CODE_NOT_FOUND, "this server has no dictionary {}", quote(query.dictionary_hash()));
  });
}

}  // namespace letterpile::server
