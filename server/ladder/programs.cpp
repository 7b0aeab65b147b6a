#include "server/ladder/programs.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "proto/name.hpp"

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

Player& hosted_player(Players& players, const std::string& name) {
  Player* known = players.find(name);
  return known != nullptr ? *known : players.claim(name, Digest(), true);
}

}  // namespace

Candidate Version::candidate() const {
  return {strength.rating, strength.information, fitted_pairs, pairs() + pairs_out, is_anchor(record.id)};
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
  std::map<std::uint32_t, std::pair<PlayerId, Moment>> actions;
  for (const VersionRecord& record : saved.versions) {
    Author& author = authors_[record.author];
    author.id = record.author;
    author.player = record.player;
    author.versions.push_back(record.id);
    versions_[record.id].record = record;
    actions[record.submitted.order] = {record.author, record.submitted};
  }
  for (const ChoiceRecord& choice : saved.choices) {
    authors_.at(choice.author).choices.push_back(choice);
    actions[choice.made.order] = {choice.author, choice.made};
  }
  for (const auto& [order, action] : actions) {
    last_order_ = std::max(last_order_, order);
    authors_.at(action.first).actions.push_back(action.second);
  }
  for (const MeetingRecord& games : saved.meetings) count(meetings_[games.versions] = games);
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

Player& Programs::player_of(const Version& version) {
  if (!is_anchor(version.record.id)) return *context_.players.find(version.record.player);
  return hosted_player(context_.players, name_of(version) + std::string(anchor_suffix));
}

VersionId Programs::current(const Author& author) const {
  return author.choices.empty() || context_.players.find(author.id)->account.banned ? 0 : author.choices.back().version;
}

VersionId Programs::frozen(const Author& author) const {
  if (!is_frozen() || context_.players.find(author.id)->account.banned) return 0;
  const auto last = std::find_if(author.choices.rbegin(), author.choices.rend(),
                                 [this](const ChoiceRecord& choice) { return before_freeze(choice.made); });
  return last == author.choices.rend() ? 0 : last->version;
}

std::vector<Version*> Programs::on_ladder() {
  std::vector<Version*> current_ones;
  for (const auto& [id, author] : authors_) {
    if (const VersionId chosen = current(author)) current_ones.push_back(&version(chosen));
  }
  for (VersionId id = 1; id <= all_anchors.size(); ++id) current_ones.push_back(&version(id));
  return current_ones;
}

Refusable<Moment> Programs::act(const Player& owner, bool free) {
  const PlayerId id = owner.account.id;
  if (!authors_.contains(id)) {
    if (authors_.size() >= most_ladder_authors) {
      return refuse(v1::ERROR_CODE_LIMIT, "this ladder is full: it has {} authors", authors_.size());
    }
    const std::string name = owner.name() + std::string(ladder_suffix);
    const Player& player = hosted_player(context_.players, name);
    authors_[id] = {.id = id, .player = player.account.id};
  }
  std::deque<Moment>& actions = authors_.at(id).actions;
  const Date now = context_.edge.date();
  while (!actions.empty() && actions.front().date + seconds_in_an_hour <= now) actions.pop_front();
  if (const std::uint32_t most = context_.limits().submissions_per_hour; actions.size() >= most && !free) {
    return refuse(v1::ERROR_CODE_LIMIT, "you may hand in or choose {} an hour; try again in {}",
                  counted(most, "version"),
                  counted((actions.front().date + seconds_in_an_hour - now + 59) / 60, "minute"));
  }
  return actions.emplace_back(Moment{now, ++last_order_});
}

Version& Programs::add_version(Author& author, std::string hash) {
  author.versions.push_back(++last_version_);
  Version& added = versions_[last_version_];
  added.record = {last_version_, author.id, author.player, static_cast<std::uint32_t>(author.versions.size()),
                  std::move(hash)};
  return added;
}

void Programs::save(const Version& version, std::string log) {
  changes().versions.push_back({version.record, std::move(log)});
}

void Programs::choose(Author& author, VersionId version, Moment made) {
  // A version counts from when it was handed in, and its build may end after a later choice.
  const auto place =
      std::ranges::upper_bound(author.choices, made.order, {}, [](const ChoiceRecord& one) { return one.made.order; });
  changes().choices.push_back(*author.choices.insert(place, {author.id, version, made}));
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

void Programs::add_games(VersionId one, VersionId another, const PairingScore& games) {
  count({{one, another}, games.wins, games.forfeits, games.draws});
  MeetingRecord& whole = meeting(one, another);
  for (const size_t side : {0U, 1U}) {
    const size_t theirs = one < another ? side : 1 - side;
    whole.wins.at(side) += games.wins.at(theirs);
    whole.faults.at(side) += games.forfeits.at(theirs);
  }
  whole.draws += games.draws;
  changes().meetings.push_back(whole);
}

void Programs::count(const MeetingRecord& games) {
  for (const size_t side : {0U, 1U}) add_counts(version(games.versions.at(side)).games, games, side);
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
