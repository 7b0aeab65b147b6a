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

std::uint32_t wins_through(const DailyTry& tried) { return tried.won ? tried.wins_before + 1 : 0; }

}  // namespace

Daily::Daily(Context& context, Dealing& dealing, Referee& referee, DailyRecords saved)
    : context_(context), dealing_(dealing), referee_(referee), deal_(std::move(saved.deal)) {
  for (const DailyTry& tried : saved.tries) tries_[tried.player] = tried;
  referee.on_end([this](const MatchRecord& match) {
    if (!match.daily() || match.outcome->winner != Seat::first) return;
    DailyTry tried = latest(context_.players.find(match.players.first.id));
    tried.won = true;
    if (tried.match == match.id) save(tried);
  });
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
    view.set_winning_streak(live ? tried.wins_before : wins_through(tried));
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
    const auto job = dealing_.job(daily_order(), context_.random.next());
    const Result<SharedDeal> made = co_await context_.jobs.compute(request, Queue::quick, dealing_time, job);
    if (!made) co_return refuse(v1::ERROR_CODE_BAD_DEAL, made.error());
    // Another player may have been quicker.
    if (!deal_ || deal_->day != today()) context_.outbox.changes().daily.deal = deal_ = {today(), *made};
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
  referee_.begin({.players = {&player, house},
                  .deal = deal_->deal,
                  .time_control = {},
                  .origin = {v1::MATCH_PURPOSE_DAILY, Seat::first, daily_order().recorded(true)}},
                 [&](MatchId match) {
                   save({.player = player.account.id,
                         .day = day,
                         .match = match,
                         .streak = goes_on ? before.streak + 1 : 1,
                         .wins_before = goes_on ? wins_through(before) : 0});
                 });
  co_return show(request, {});
}

}  // namespace letterpile::server
