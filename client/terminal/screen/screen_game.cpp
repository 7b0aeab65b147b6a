// The full screen's life, and how it follows the server.
#include "client/terminal/screen/screen_game.hpp"

#include <csignal>
#include <cstdio>

#include "client/terminal/match_text.hpp"
#include "client/terminal/screen/screen.hpp"
#include "proto/name.hpp"

namespace letterpile::client {
namespace {

constexpr Millis list_refresh{1500};
/// How long the opponent's tile is shown being taken, unless our own clock is below `too_short_to_wait`.
constexpr Millis reveal_time{450};
constexpr Millis too_short_to_wait = std::chrono::seconds(30);

/// A longer time for the first move goes unmentioned.
constexpr Millis worth_a_warning = std::chrono::minutes(10);

}  // namespace

Screen::Screen(Login login, ScreenGameHooks hooks)
    : hooks_(std::move(hooks)),
      server_(login.endpoint.address.text()),
      server_flags_(server_flags(login)),
      client_(loop_, std::move(login), *this) {}

Result<void> Screen::play(MatchPlan plan) {
  tournament_id_ = plan.tournament;
  under_way_ = plan.waits();
  if (plan.waits()) only_challenger_ = plan.opponent;
  open_page(plan.waits() ? Page::lobby : tournament_id_ != 0 ? Page::standings : Page::waiting);
  matchmaker_.emplace(client_, std::move(plan), server_flags_,
                      Matchmaker::Callbacks{.notice =
                                                [this](const std::string& text) {
                                                  waiting_for_ = text;
                                                  redraw();
                                                },
                                            .found = [this](MatchId id) { open_match(id); },
                                            .failed = [this](const Error& why) { setback(why); },
                                            .standings =
                                                [this](const v1::Tournament& tournament) {
                                                  tournament_ = tournament;
                                                  if (is_finished(tournament)) quit();
                                                  redraw();
                                                }});
  return run();
}

Result<void> Screen::watch(MatchId id) {
  under_way_ = id == 0;
  id == 0 ? open_page(Page::lobby) : open_match(id);
  if (id != 0) client_.watch(id);
  return run();
}

Result<void> Screen::run() {
  loop_.run();
  terminal_ = nullptr;
  for (const v1::MatchSummary& result : results_) hooks_.ended(result);
  if (is_finished(tournament_)) fmt::print(stderr, "{}", describe_standings(tournament_));
  if (signal_ != 0) std::raise(signal_);
  return exit_.value_or(Result<void>());
}

void Screen::quit() {
  if (!exit_) exit_.emplace();
  loop_.stop();
}

void Screen::failed(const Error& why) {
  if (!exit_) exit_.emplace(fail(why));
  loop_.stop();
}

void Screen::setback(const Error& why) {
  if (!under_way_ || tournament_id_ != 0) return failed(why);
  if (page_ == Page::waiting || !table_.match) open_page(Page::lobby);
  tell(sentence_of(why), alarming);
}

void Screen::tell(std::string text, Style style) {
  notice_ = {std::move(text), style};
  confirming_ = 0;
  redraw();
}

void Screen::connected(const v1::Welcome& welcome) {
  if (terminal_) {
    tell("Connected again.", {.ink = Ink::good});
  } else {
    const auto signalled = [this](int number) {
      signal_ = number;
      quit();
    };
    auto opened = Terminal::open(loop_, {[this](Key pressed) { press(pressed); }, [this] { redraw(); }, signalled});
    if (!opened) return failed(opened.error());
    terminal_ = std::move(*opened);
    redraw();
  }
  if (matchmaker_) matchmaker_->connected(welcome);
}

void Screen::interrupted(const Error& why) {
  challenges_.clear();
  tell(sentence_of(why) + " Reconnecting…", alarming);
}

void Screen::other_event(const v1::ServerMessage& event) {
  if (matchmaker_) matchmaker_->other_event(event);
}

void Screen::challenged(const v1::Offer& offer) {
  if (playing() || tournament_id_ != 0)
    return client_.decline(offer.offer_id(), playing() ? "in a match just now" : "in a tournament");
  if (!only_challenger_.empty() && name_key(only_challenger_) != name_key(offer.from().name())) {
    return client_.decline(offer.offer_id(), "waiting for someone else");
  }
  challenges_.push_back(offer);
  tell("");
}

void Screen::challenge_closed(std::uint32_t offer_id) {
  if (std::erase_if(challenges_, [&](const v1::Offer& offer) { return offer.offer_id() == offer_id; }) > 0) {
    tell("That challenge is no longer open.");
  }
}

void Screen::open_page(Page page) {
  if (table_.id != 0 && !own_matches_.contains(table_.id) && client_.find(table_.id) != nullptr)
    client_.unwatch(table_.id);
  table_ = {};
  page_ = page;
  helping_ = false;
  waiting_for_.clear();
  refresh_list();
  tell("");
}

void Screen::open_match(MatchId id) {
  if (table_.id == id) return;
  // In a tournament the next match may come before the last one's end has been read.
  const bool follows = tournament_id_ != 0 && table_.match && table_.match->outcome;
  const std::string last = follows ? fmt::format("Match {}: {}", table_.id, describe_verdict(*table_.match)) : "";
  open_page(Page::match);
  table_.previous = last;
  table_.id = id;
  if (const MatchView* match = client_.find(id)) update_table(*match);
}

void Screen::refresh_list() {
  next_refresh_ = nullptr;
  if (page_ != Page::lobby && page_ != Page::standings) return;
  v1::ClientMessage request;
  page_ == Page::lobby ? void(request.mutable_get_lobby())
                       : request.mutable_get_tournament()->set_tournament_id(tournament_id_);
  client_.session().request(std::move(request), [this](const v1::ServerMessage& reply) {
    if (reply.has_lobby()) lobby_ = reply.lobby();
    if (reply.has_tournament()) tournament_ = reply.tournament();
    next_refresh_ = loop_.after(list_refresh, [this] { refresh_list(); });
    redraw();
  });
}

void Screen::update_table(const MatchView& match) {
  under_way_ = true;
  const bool moved = table_.match && table_.match->moves.size() != match.moves.size();
  if (moved || match.outcome) {
    table_.pointed = std::nullopt;
    table_.hint = std::nullopt;
    table_.reveal = nullptr;
    if (confirming_ == 0) notice_ = {};
  }
  const bool in_a_hurry = match.seat && match.time_control.timed() && match.clocks[*match.seat] < too_short_to_wait;
  if (moved && !match.outcome && !match.moves.empty() && match.seat != other(match.position.to_move()) && !in_a_hurry) {
    table_.reveal = loop_.after(reveal_time, [this] {
      table_.reveal = nullptr;
      redraw();
    });
  }
  table_.sent = std::nullopt;
  table_.match = match;
  if (playing()) {
    only_challenger_.clear();
    matchmaker_->withdraw();
    for (const v1::Offer& offer : std::exchange(challenges_, {}))
      client_.decline(offer.offer_id(), "in a match just now");
  }
  redraw();
}

void Screen::match_changed(const MatchView& match) {
  const bool new_to_us = match.seat && own_matches_.insert(match.id).second;
  if (matchmaker_) matchmaker_->match_changed(match);
  if (new_to_us && !playing() && under_way_ && tournament_id_ == 0 && only_challenger_.empty()) open_match(match.id);
  match.id == table_.id ? update_table(match) : redraw();
}

void Screen::your_turn(const MatchView& match, const v1::YourTurn& turn) {
  const Millis limit(turn.first_move_ms());
  if (match.id != table_.id || limit == Millis(0) || limit > worth_a_warning || confirming_ != 0) return;
  const std::string limit_text = format_clock(std::chrono::ceil<std::chrono::seconds>(limit));
  tell("Your first move is due within " + limit_text + ".");
}

void Screen::match_ended(const MatchView& match) {
  own_matches_.erase(match.id);
  if (match.seat || match.id == table_.id) results_.push_back(summary_of(match));
  if (match.id == table_.id) {
    update_table(match);
    tell("");
    if (hooks_.always_review && tournament_id_ == 0) open_review();
  }
  if (matchmaker_) matchmaker_->match_ended(match);
  redraw();
}

void Screen::match_lost(MatchId id, const Error& why) {
  own_matches_.erase(id);
  if (id == table_.id) table_.match = std::nullopt;
  if (id == table_.id) setback(why);
}

Result<void> play_on_screen(Login login, MatchPlan plan, ScreenGameHooks hooks) {
  return Screen(std::move(login), std::move(hooks)).play(std::move(plan));
}

Result<void> watch_on_screen(Login login, MatchId match, ScreenGameHooks hooks) {
  return Screen(std::move(login), std::move(hooks)).watch(match);
}

}  // namespace letterpile::client
