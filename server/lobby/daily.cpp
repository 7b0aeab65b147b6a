#include "server/lobby/daily.hpp"

#include <algorithm>

#include "server/lobby/lobby.hpp"
#include "server/ratings/house_ratings.hpp"

namespace letterpile::server {
namespace {

constexpr Date seconds_per_day = 86'400;
constexpr Millis dealing_time{20};

/// The player moves first, and has the forced win.
DealOrder daily_order() { return {{.kind = DealKind::winnable, .favoured = Seat::first}, ""}; }

Day day_of(const MatchRecord& match) { return match.started_at / seconds_per_day; }

/// A copy has the same pile, or the same words under other letters.
bool is_copy(const PackedDeal& one, const PackedDeal& another) {
  return one.pile() == another.pile() || (one.word_count() == another.word_count() && one.shape() == another.shape());
}

}  // namespace

Daily::Daily(Context& context, Dealing& dealing, Referee& referee, DailyRecords saved)
    : context_(context), dealing_(dealing), referee_(referee), deal_(std::move(saved.deal)) {
  for (const DailyTry& tried : saved.tries) tries_[tried.player] = tried;
  referee.on_end([this](const MatchRecord& match) {
    if (match.daily()) ended(match);
  });
}

void Daily::ended(const MatchRecord& match) {
  DailyTry tried = latest(context_.players.find(match.players.first.id));
  const bool won = match.outcome->winner == Seat::first;
  if (tried.match == match.id) {
    tried.won = won;
  } else if (!won && day_of(match) < tried.day) {
    tried.wins_before = std::min(tried.wins_before, tried.day - day_of(match) - 1);
  }
  if (tried.match != 0) save(tried);
}

std::vector<const MatchRecord*> Daily::live_tries(const Player& player) const {
  std::vector<const MatchRecord*> tries;
  // Each challenge with its own deal gets here, and a bot may have thousands of matches.
  if (!tries_.contains(player.account.id)) return tries;
  for (const KeyedMatch& keyed : player.matches) {
    if (const MatchRecord& match = referee_.matches().at(keyed.match).match.record(); match.daily())
      tries.push_back(&match);
  }
  return tries;
}

bool Daily::is_todays(const PackedDeal& deal) const {
  return deal_ && deal_->day == today() && is_copy(*deal_->deal, deal);
}

Handled Daily::require_unspoiled(const Player* player, const PackedDeal& deal) const {
  const auto is_on_it = [&](const MatchRecord* match) { return is_copy(*match->deal, deal); };
  const bool trying = player != nullptr && std::ranges::any_of(live_tries(*player), is_on_it);
  if (!trying && (!is_todays(deal) || latest(player).day == today())) return {};
  return refuse(v1::ERROR_CODE_FORBIDDEN, "that is the daily deal; finish your own try at it first");
}

Day Daily::today() const { return context_.edge.date() / seconds_per_day; }

DailyTry Daily::latest(const Player* player) const {
  const auto found = player != nullptr ? tries_.find(player->account.id) : tries_.end();
  return found != tries_.end() ? found->second : DailyTry();
}

void Daily::save(const DailyTry& tried) {
  tries_[tried.player] = tried;
  context_.outbox.changes().daily.tries.push_back(tried);
}

v1::Daily Daily::show(const Request& request, const v1::GetDaily& /*query*/) {
  v1::Daily view;
  const Day day = today();
  view.set_day(day);
  view.set_seconds_left(seconds_per_day - context_.edge.date() % seconds_per_day);
  if (const DailyTry tried = latest(request.session.player); tried.match != 0 && tried.day + 1 >= day) {
    const bool live = std::ranges::count(request.session.player->matches, tried.match, &KeyedMatch::match) > 0;
    view.set_streak(tried.streak);
    const auto undecided = std::ranges::count_if(live_tries(*request.session.player), [&](const MatchRecord* match) {
      return match->id != tried.match && day_of(*match) + tried.wins_before >= tried.day;
    });
    const std::uint32_t wins = tried.wins_before - std::min(tried.wins_before, static_cast<std::uint32_t>(undecided));
    view.set_winning_streak(live ? wins : tried.won ? wins + 1 : 0);
    if (tried.day == day) {
      view.set_match_id(tried.match);
      view.set_finished(!live);
      view.set_won(tried.won);
    }
  }
  return view;
}

Later<v1::Daily> Daily::play(Request request, v1::PlayDaily /*query*/) {
  Player& player = *request.session.player;
  if (player.account.bot) {
    co_return refuse(v1::ERROR_CODE_FORBIDDEN, "the daily deal is for people, and {} is marked as a bot",
                     player.name());
  }
  while (!deal_ || deal_->day != today()) {
    const auto job = dealing_.job(daily_order(), context_.deal_seed());
    const Result<Dealt> made = co_await context_.jobs.compute(request, Queue::quick, dealing_time, job);
    if (!made) co_return refuse(v1::ERROR_CODE_BAD_DEAL, made.error());
    // Another player may have been quicker.
    if (!deal_ || deal_->day != today()) context_.outbox.changes().daily.deal = deal_ = {today(), made->deal};
  }
  const Day day = deal_->day;
  const DailyTry before = latest(&player);
  if (before.match != 0 && before.day == day) co_return show(request, {});
  Player* house = context_.players.find(house_ratings.back().name);
  if (house == nullptr || house->playing == nullptr) {
    co_return refuse(v1::ERROR_CODE_OFFLINE, "{} is not online; try again shortly", house_ratings.back().name);
  }
  if (auto room = require_room(referee_, player, player); !room) co_return refuse(room.error());

  const bool goes_on = before.day + 1 == day;
  const bool may_be_won = before.won || std::ranges::count(player.matches, before.match, &KeyedMatch::match) > 0;
  referee_.begin({.players = {&player, house},
                  .deal = deal_->deal,
                  .time_control = {},
                  .origin = {v1::MATCH_PURPOSE_DAILY, Seat::first, daily_order().recorded(true)}},
                 [&](MatchId match) {
                   save({.player = player.account.id,
                         .day = day,
                         .match = match,
                         .streak = goes_on ? before.streak + 1 : 1,
                         .wins_before = goes_on && may_be_won ? before.wins_before + 1 : 0});
                 });
  co_return show(request, {});
}

}  // namespace letterpile::server
