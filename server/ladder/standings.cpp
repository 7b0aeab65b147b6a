#include "server/ladder/standings.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "proto/convert.hpp"
#include "proto/name.hpp"
#include "server/log/log.hpp"
#include "server/ratings/margins.hpp"

namespace letterpile::server {
namespace {

/// After a fit, the next waits this many times as long as that one took.
constexpr int rests_per_fit = 4;
/// Names and bans change without the ladder's knowing.
constexpr Millis view_life{1000};

struct FitInput {
  std::vector<std::pair<VersionId, std::uint32_t>> pairs;  ///< Of each contender.
  std::vector<Contender> contenders;
  std::vector<PairMargin> margins;
};

FitInput fit_input(Programs& programs) {
  struct Known {
    std::uint32_t place = 0;
    PlayerId person = 0;  ///< 0 for an anchor.
  };
  // There are many meetings for each version, and play waits while they are gone through.
  std::unordered_map<VersionId, Known> known;
  FitInput input;
  size_t sides = 0;
  for (const auto& [id, version] : programs.versions()) {
    if (version.rated_pairs == 0) continue;
    known[id] = {static_cast<std::uint32_t>(input.pairs.size()), is_anchor(id) ? 0 : programs.person_of(version)};
    sides += version.rated_pairs;
    input.pairs.emplace_back(id, version.rated_pairs);
    input.contenders.push_back(
        is_anchor(id) ? anchor_of(id).contender()
                      : Contender{.exact = programs.current(*programs.find_author(version.record.author)) == id});
  }
  input.margins.reserve(sides / 2);
  for (const auto& [versions, met] : programs.meetings()) {
    if (met.margins.empty()) continue;
    const Known lower = known.at(versions[0]);
    const Known higher = known.at(versions[1]);
    const bool related = lower.person != 0 && lower.person == higher.person;
    for (const std::int32_t margin : met.margins) input.margins.push_back({lower.place, higher.place, margin, related});
  }
  return input;
}

/// A version whose games are all unrated has nothing to show in a history of ratings.
bool has_a_point(const Version& version) {
  return version.accepted() && (version.rated_pairs > 0 || version.pairs() == 0);
}

}  // namespace

v1::FittedRating rating_view(const Strength& strength) {
  v1::FittedRating view;
  view.set_value(static_cast<std::int32_t>(std::lround(strength.rating)));
  view.set_interval(static_cast<std::uint32_t>(std::lround(strength.interval)));
  return view;
}

Standings::Standings(Context& context, Programs& programs, LadderDeals& deals, Workers& workers, PairGames& pairs,
                     const Finals& finals)
    : context_(context),
      programs_(programs),
      deals_(deals),
      workers_(workers),
      pairs_(pairs),
      finals_(finals),
      random_(context.options.seed),
      stale_(!programs.meetings().empty()),
      fitted_(!stale_) {}

bool Standings::has_room_to_play() {
  return context_.disk.allows(Quota::own, stored_bytes_per_pair, context_.edge.now(), large_things_part_of_disk);
}

void Standings::claim(std::vector<Claim>& claims) {
  if (!fitted_ || !has_room_to_play()) return;
  std::vector<Version*> seekers = programs_.on_ladder();
  std::erase_if(seekers, [](const Version* version) { return version->candidate().settled(); });
  // Among people who have had the same time, the version that has played least goes first.
  std::ranges::stable_sort(seekers, {}, [](const Version* version) { return version->candidate().pairs; });
  for (Version* seeker : seekers) {
    claims.push_back({programs_.person_of(*seeker), Millis(0),
                      [this, seeker](Worker& worker) { return take_pair(*seeker, worker); }});
  }
}

std::optional<PairOrder> Standings::choose_pair(const Version& seeker, const Worker& worker) {
  const VersionId id = seeker.record.id;
  const auto suits = [&](const Version& other) {
    return &other != &seeker && workers_.can_take(worker, other) &&
           workers_.may_oppose(other, programs_.person_of(seeker));
  };
  if (const auto again = unfinished_.extract(id); again && suits(programs_.version(again.mapped().versions[1]))) {
    return again.mapped();
  }

  std::vector<VersionId> ids;
  std::vector<Candidate> candidates;
  for (const Version* version : programs_.on_ladder()) {
    if (!suits(*version)) continue;
    ids.push_back(version->record.id);
    candidates.push_back(version->candidate());
  }
  const auto pairs_against = [&](VersionId other) {
    const auto met = programs_.meetings().find({std::min(id, other), std::max(id, other)});
    return met == programs_.meetings().end() ? 0 : static_cast<std::uint32_t>(met->second.margins.size());
  };
  const auto chosen =
      choose_opponent(seeker.candidate(), candidates, [&](size_t place) { return pairs_against(ids[place]); }, random_);
  if (!chosen) return std::nullopt;

  VersionId opponent = ids[*chosen];
  // Up to half of a version's first pairs are against the one before it.
  if (const VersionId previous = seeker.record.previous; previous != 0 && suits(programs_.version(previous))) {
    const std::uint32_t given = pairs_against(previous) + programs_.version(previous).pairs_out;
    if (given < pairs_against_previous && 2 * given <= seeker.candidate().pairs) opponent = previous;
  }
  DealId& last_deal = programs_.meeting(id, opponent).last_deal;
  const LadderDealRecord deal = deals_.next(last_deal, std::max(id, opponent), programs_.last_version());
  last_deal = deal.id;
  return PairOrder{{id, opponent}, deal.deal, context_.options.ladder->clock};
}

bool Standings::take_pair(Version& seeker, Worker& worker) {
  const std::optional<PairOrder> order = workers_.can_take(worker, seeker) ? choose_pair(seeker, worker) : std::nullopt;
  if (!order) return false;
  for (const VersionId id : order->versions) ++programs_.version(id).pairs_out;
  const auto done = [this, order = *order](std::span<const MatchRecord> games) {
    const auto [one, another] = order.versions;
    for (const VersionId id : order.versions) --programs_.version(id).pairs_out;
    if (games.empty()) {
      // The opponent may have been banned, or may be the cause of the failure.
      Version& opponent = programs_.version(another);
      const bool sound = is_anchor(another) || (opponent.failures.jobs + opponent.failures.builds < 2 &&
                                                !context_.players.find(opponent.record.author)->account.banned);
      if (sound) unfinished_.emplace(one, order);
      return;
    }
    context_.disk.spend(Quota::own, stored_bytes_per_pair, context_.edge.now());
    programs_.add_pair(one, another, score_games(games));
    stale_ = true;
    refit();
  };
  workers_.assign(worker, pairs_.task(*order, done));
  return true;
}

void Standings::refit() {
  if (!stale_ || fitting_ || context_.edge.now() < next_fit_) return;
  stale_ = false;
  fitting_ = true;
  const auto input = std::make_shared<const FitInput>(fit_input(programs_));
  context_.jobs.compute_unpaid(
      Queue::slow, [input] { return fit_margins(input->contenders, input->margins); },
      [this, input, began = context_.edge.now()](const std::vector<Strength>& strengths) {
        for (size_t index = 0; index < strengths.size(); ++index) {
          Version* version = programs_.find_version(input->pairs[index].first);
          if (version == nullptr) continue;
          version->strength = strengths[index];
          version->fitted_pairs = input->pairs[index].second;
        }
        fitting_ = false;
        fitted_ = true;
        view_revision_ = 0;
        next_fit_ = context_.edge.now() + std::min(rests_per_fit * (context_.edge.now() - began), longest_fit_rest);
        for (const auto& reply : std::exchange(awaiting_fit_, {})) reply.give(view());
        refit();
        workers_.dispatch();
      });
}

std::vector<Version*> Standings::ranked() {
  std::vector<Version*> versions = programs_.on_ladder();
  std::ranges::sort(versions, {}, [](const Version* version) {
    const bool unrated = version->fitted_pairs == 0 && !is_anchor(version->record.id);
    return std::tuple(unrated, -version->strength.rating, version->record.id);
  });
  return versions;
}

Later<v1::Ladder> Standings::show(const Request& /*request*/, const v1::GetLadder& /*query*/) {
  return fitted_ ? view() : awaiting_fit_.emplace_back();
}

Later<v1::Ladder> Standings::freeze(const Request& request, const v1::FreezeLadder& order) {
  order.thaw() ? programs_.thaw() : programs_.freeze(order.at());
  log(LogLevel::info, "freeze_set", {{"at", programs_.settings().freeze_at}});
  return show(request, {});
}

const v1::Ladder& Standings::view() {
  if (view_revision_ != programs_.revision() || context_.edge.now() >= view_time_ + view_life) {
    view_revision_ = programs_.revision();
    view_time_ = context_.edge.now();
    view_.Clear();
    for (const Version* version : ranked()) {
      const bool anchor = is_anchor(version->record.id);
      v1::LadderEntry& entry = anchor ? *view_.add_anchors() : *view_.add_entries();
      if (!anchor) entry.set_rank(static_cast<std::uint32_t>(view_.entries_size()));
      entry.set_name(programs_.name_of(*version));
      entry.set_player(anchor ? entry.name() + std::string(anchor_suffix) : programs_.player_of(*version).name());
      entry.set_version(version->record.number);
      entry.set_language(version->record.language);
      *entry.mutable_rating() = rating_view(version->strength);
      if (anchor && version->fitted_pairs == 0) entry.mutable_rating()->clear_interval();
      *entry.mutable_games() = version->games;
      entry.set_trouble(workers_.trouble_of(*version));
      entry.set_settled(version->candidate().settled() && (anchor || version->pairs_out == 0));
    }
    for (const auto& [id, version] : programs_.versions()) view_.set_games(view_.games() + version.pairs());
    *view_.mutable_time_control() = to_proto(context_.options.ladder->clock);
    *view_.mutable_deal() = contest_spec(context_.options.ladder->letters);
    view_.set_freeze_at(programs_.settings().freeze_at);
    view_.mutable_limits()->set_bytes(bundle_bytes);
    view_.mutable_limits()->set_files(bundle_files);
    view_.mutable_limits()->set_per_hour(context_.limits().submissions_per_hour);
  }
  view_.set_slots(workers_.slots());
  view_.set_busy_slots(workers_.busy_slots());
  view_.set_finals(static_cast<std::uint32_t>(finals_.all().size()));
  return view_;
}

Refusable<v1::LadderHistory> Standings::history(const Request& /*request*/, const v1::GetLadderHistory& query) {
  if (query.authors_size() > series_in_a_history) {
    return refuse(v1::ERROR_CODE_INVALID, "ask for at most {} authors at once", series_in_a_history);
  }
  std::vector<PlayerId> authors;
  for (const std::string& name : query.authors()) {
    const auto player = context_.players.require(name);
    if (!player) return refuse(player.error());
    authors.push_back((*player)->account.id);
  }
  for (const Version* version : authors.empty() ? ranked() : std::vector<Version*>()) {
    if (!is_anchor(version->record.id) && std::ssize(authors) < series_in_a_history) {
      authors.push_back(version->record.author);
    }
  }

  v1::LadderHistory history;
  for (const PlayerId id : authors) {
    v1::RatingSeries& series = *history.add_series();
    series.set_author(context_.players.find(id)->name());
    const Author* author = programs_.find_author(id);
    if (author == nullptr) continue;
    for (const auto& choice : std::span(author->choices).last(std::min(author->choices.size(), versions_in_a_list))) {
      if (choice.version != 0 && !has_a_point(programs_.version(choice.version))) continue;
      v1::RatingPoint& point = *series.add_points();
      point.set_at(choice.made.date);
      if (choice.version == 0) continue;
      point.set_version(programs_.version(choice.version).record.number);
      *point.mutable_rating() = rating_view(programs_.version(choice.version).strength);
    }
  }
  return history;
}

}  // namespace letterpile::server
