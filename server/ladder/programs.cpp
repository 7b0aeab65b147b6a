#include "server/ladder/programs.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "proto/name.hpp"
#include "server/ratings/margins.hpp"
#include "server/tournaments/scoreboard.hpp"

namespace letterpile::server {
namespace {

constexpr Date seconds_in_an_hour = 3600;

std::array<VersionId, 2> in_order(VersionId one, VersionId another) {
  return {std::min(one, another), std::max(one, another)};
}

void add_counts(v1::GameCounts& counts, const MeetingRecord& games, size_t side) {
  counts.set_wins(counts.wins() + games.wins.at(side));
  counts.set_draws(counts.draws() + games.draws);
  counts.set_losses(counts.losses() + games.wins.at(1 - side));
  counts.set_faults(counts.faults() + games.faults.at(side));
}

std::int32_t rated_margin(const PairingScore& pair) {
  if (pair.completed == 2) return static_cast<std::int32_t>(pair.margin);
  return pair.draws > 0 ? 0 : pair.wins[0] > 0 ? margin_of_a_fault : -margin_of_a_fault;
}

Player& hosted_player(Players& players, const std::string& name) {
  Player* known = players.find(name);
  return known != nullptr ? *known : players.claim(name, Digest(), true);
}

}  // namespace

Candidate Version::candidate() const {
  return {strength.rating, strength.information, fitted_pairs, rated_pairs + pairs_out, is_anchor(record.id)};
}

Programs::Programs(Context& context, SavedLadder& saved)
    : context_(context),
      settings_(std::move(saved.settings)),
      last_version_(std::max(saved.last_version, first_version_id - 1)),
      last_order_(settings_.freeze_order) {
  for (VersionId id = 1; id <= all_anchors.size(); ++id) {
    versions_[id] = {.record = {.id = id, .state = VersionRecord::State::accepted},
                     .strength = {.rating = anchor_of(id).rating}};
  }
  for (const VersionRecord& record : saved.versions) {
    add_author(record.author, record.player).versions.push_back(record.id);
    versions_[record.id] = {record};
  }
  for (const ChoiceRecord& choice : saved.choices) {
    authors_.at(choice.author).choices.push_back(choice);
    last_order_ = std::max(last_order_, choice.made.order);
  }
  for (MeetingRecord& games : saved.meetings) {
    const auto key = games.versions;
    count(meetings_.emplace_hint(meetings_.end(), key, std::move(games))->second);
  }
}

Author& Programs::add_author(PlayerId id, PlayerId player) {
  const auto [author, added] = authors_.try_emplace(id, Author{id, player});
  if (added && person_of(id) != id) further_bots_.emplace(person_of(id), id);
  return author->second;
}

Version* Programs::find_version(VersionId id) {
  const auto found = versions_.find(id);
  return found == versions_.end() ? nullptr : &found->second;
}

Author* Programs::find_author(PlayerId id) {
  const auto found = authors_.find(id);
  return found == authors_.end() ? nullptr : &found->second;
}

const Author* Programs::author_behind(PlayerId player) const {
  const auto found = std::ranges::find(authors_, player, [](const auto& entry) { return entry.second.player; });
  return found == authors_.end() ? nullptr : &found->second;
}

std::string Programs::name_of(const Version& version) const {
  const VersionRecord& record = version.record;
  return is_anchor(record.id) ? std::string(anchor_of(record.id).name) : context_.players.find(record.author)->name();
}

std::string Programs::playing_name(const Version& version) const {
  if (!is_anchor(version.record.id)) return context_.players.find(version.record.player)->name();
  return name_of(version) + std::string(anchor_suffix);
}

bool Programs::is_out(const Version& version) const {
  return version.removed() ||
         (!is_anchor(version.record.id) && context_.players.find(version.record.author)->account.banned);
}

Player& Programs::player_of(const Version& version) {
  if (!is_anchor(version.record.id)) return *context_.players.find(version.record.player);
  return hosted_player(context_.players, playing_name(version));
}

PlayerId Programs::person_of(PlayerId player) const {
  const PlayerId owner = context_.players.find(player)->account.owner;
  return owner != 0 ? owner : player;
}

std::vector<const Author*> Programs::names_of(PlayerId player) const {
  const PlayerId person = person_of(player);
  std::vector<const Author*> names;
  if (const auto own = authors_.find(person); own != authors_.end()) names.push_back(&own->second);
  for (auto [bot, end] = further_bots_.equal_range(person); bot != end; ++bot) {
    if (person_of(bot->second) == person) names.push_back(&authors_.at(bot->second));
  }
  return names;
}

const ChoiceRecord* Programs::last_choice(PlayerId player, const Counts& counts) const {
  const ChoiceRecord* last = nullptr;
  for (const Author* author : names_of(player)) {
    const auto found = std::find_if(author->choices.rbegin(), author->choices.rend(), counts);
    if (found != author->choices.rend() && (last == nullptr || found->made.order > last->made.order)) last = &*found;
  }
  return last;
}

const ChoiceRecord* Programs::last_choice(PlayerId player) const {
  return last_choice(player, [](const ChoiceRecord& /*choice*/) { return true; });
}

VersionId Programs::entry_of(const Author& author, const Counts& counts) const {
  const ChoiceRecord* last = last_choice(author.id, counts);
  const bool own = last != nullptr && last->author == author.id && last->version != 0;
  return own && !versions_.at(last->version).removed() ? last->version : 0;
}

bool Programs::is_playable(const ChoiceRecord& choice) const {
  return choice.version == 0 || versions_.at(choice.version).accepted();
}

VersionId Programs::current(const Author& author) const {
  if (context_.players.find(author.id)->account.banned) return 0;
  return entry_of(author, [this](const ChoiceRecord& choice) { return is_playable(choice); });
}

VersionId Programs::frozen(const Author& author) const {
  if (!is_frozen() || is_kept_out(author)) return 0;
  return entry_of(author,
                  [this](const ChoiceRecord& choice) { return before_freeze(choice.made) && is_playable(choice); });
}

VersionId Programs::frozen_or_waiting(const Author& author) const {
  if (!is_frozen() || is_kept_out(author)) return 0;
  return entry_of(author, [this](const ChoiceRecord& choice) {
    return before_freeze(choice.made) && (is_playable(choice) || versions_.at(choice.version).waiting());
  });
}

bool Programs::is_kept_out(const Author& author) const {
  if (context_.players.find(author.id)->account.banned) return true;
  if (!is_frozen()) return false;
  const ChoiceRecord* last = last_choice(author.id, &ChoiceRecord::by_host);
  return last != nullptr && last->version == 0 && !before_freeze(last->made);
}

std::vector<Version*> Programs::on_ladder() {
  std::vector<Version*> current_ones;
  for (const auto& [id, author] : authors_) {
    if (const VersionId chosen = current(author)) current_ones.push_back(&version(chosen));
  }
  for (VersionId id = 1; id <= all_anchors.size(); ++id) current_ones.push_back(&version(id));
  return current_ones;
}

Handled Programs::require_place(PlayerId player) {
  const auto has_entry = [this](const Author* author) { return current(*author) != 0; };
  if (std::ranges::any_of(names_of(player), has_entry)) return {};
  const size_t entries = on_ladder().size() - all_anchors.size();
  if (entries < most_ladder_authors) return {};
  return refuse(v1::ERROR_CODE_LIMIT, "this ladder is full: it has {} authors", entries);
}

Handled Programs::require_calm(PlayerId player) const {
  const Date now = context_.edge.date();
  std::vector<Date> recent;
  for (const Author* author : names_of(player)) {
    for (const ChoiceRecord& choice : author->choices | std::views::reverse) {
      if (choice.made.date + seconds_in_an_hour <= now) break;
      recent.push_back(choice.made.date);
    }
  }
  const std::uint32_t most = context_.limits().submissions_per_hour;
  if (recent.size() < most) return {};
  std::ranges::sort(recent, std::greater());
  const Date wait = most == 0 ? seconds_in_an_hour : recent[most - 1] + seconds_in_an_hour - now;
  return refuse(v1::ERROR_CODE_LIMIT, "you may hand in or choose {} an hour; try again in {}", counted(most, "version"),
                counted((wait + 59) / 60, "minute"));
}

Version& Programs::add_version(const Player& owner, std::string hash) {
  const PlayerId hosted = hosted_player(context_.players, owner.name() + std::string(ladder_suffix)).account.id;
  Author& author = add_author(owner.account.id, hosted);
  author.versions.push_back(++last_version_);
  return versions_[last_version_] = {{last_version_, author.id, author.player,
                                      static_cast<std::uint32_t>(author.versions.size()), std::move(hash)}};
}

void Programs::save(const Version& version, std::string log) {
  changes().versions.push_back({version.record, std::move(log)});
}

Moment Programs::choose(Author& author, VersionId version, bool by_host) {
  author.choices.push_back({author.id, version, {context_.edge.date(), ++last_order_}, by_host});
  changes().choices.push_back(author.choices.back());
  return author.choices.back().made;
}

void Programs::remove_files(Version& version) {
  version.record.hash.clear();
  version.failures = {};
  changes().removed_versions.push_back(version.record.id);
}

void Programs::note_pair_time(Version& version, Millis time) {
  constexpr int pairs_averaged = 8;
  if (is_anchor(version.record.id)) return;
  Millis& usual = version.pair_time;
  usual = std::max(usual == Millis(0) ? time : usual + (time - usual) / pairs_averaged, Millis(1));
  if (std::chrono::abs(usual - version.record.pair_time) * 4 < usual) return;
  version.record.pair_time = usual;
  context_.outbox.changes().ladder.pair_times.emplace_back(version.record.id, usual);
}

void Programs::save_game(HostedGameRecord game) {
  // Beyond this, an author's new games only push their old ones' standard error out.
  constexpr size_t most_bytes = kept_error_bytes * games_with_errors_kept;
  size_t& counted_bytes = authors_.at(game.author).error_bytes;
  size_t bytes = 0;
  for (const std::string& errors : game.errors) bytes += errors.size();
  bytes = std::min(bytes, most_bytes - counted_bytes);
  if (version(game.version).removed()) {
    game.errors.clear();
  } else if (bytes == 0 || context_.disk.take(Quota::own, bytes, context_.edge.now(), logs_part_of_disk)) {
    counted_bytes += bytes;
  } else {
    game.errors.clear();
    game.errors_dropped = true;
  }
  context_.outbox.changes().ladder.games.push_back(std::move(game));
}

MeetingRecord& Programs::meeting(VersionId one, VersionId another) {
  const auto key = in_order(one, another);
  return meetings_.try_emplace(key, MeetingRecord{key}).first->second;
}

v1::GameCounts Programs::games_between(VersionId one, VersionId another) const {
  v1::GameCounts counts;
  if (const auto found = meetings_.find(in_order(one, another)); found != meetings_.end()) {
    add_counts(counts, found->second, one < another ? 0 : 1);
  }
  return counts;
}

void Programs::add_pair(VersionId one, VersionId another, const PairingScore& games) {
  const std::int32_t margin = rated_margin(decide_pair(games));
  count({{one, another}, games.wins, games.forfeits, games.draws, 0, {margin}});
  MeetingRecord& whole = meeting(one, another);
  for (const size_t side : {0U, 1U}) {
    const size_t theirs = one < another ? side : 1 - side;
    whole.wins.at(side) += games.wins.at(theirs);
    whole.faults.at(side) += games.forfeits.at(theirs);
  }
  whole.draws += games.draws;
  whole.margins.push_back(one < another ? margin : -margin);
  changes().meetings.push_back(whole);
}

void Programs::count(const MeetingRecord& games) {
  for (const size_t side : {0U, 1U}) {
    Version& own = version(games.versions.at(side));
    add_counts(own.games, games, side);
    own.rated_pairs += static_cast<std::uint32_t>(games.margins.size());
  }
}

void Programs::save_languages(std::string languages) {
  if (languages == settings_.languages) return;
  settings_.languages = std::move(languages);
  changes().settings = settings_;
}

void Programs::freeze(Date at) {
  settings_.freeze_at = at != 0 ? at : context_.edge.date();
  settings_.freeze_order = at != 0 ? 0 : last_order_;
  changes().settings = settings_;
}

void Programs::thaw() {
  settings_.freeze_at = settings_.freeze_order = 0;
  changes().settings = settings_;
}

bool Programs::before_freeze(Moment moment) const {
  return moment.date < settings_.freeze_at || moment.order <= settings_.freeze_order;
}

LadderChanges& Programs::changes() {
  ++revision_;
  return context_.outbox.changes().ladder;
}

}  // namespace letterpile::server
