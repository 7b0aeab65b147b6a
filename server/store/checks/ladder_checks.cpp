// What the ladder takes for granted of its records, checked as they are loaded.
#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "proto/convert.hpp"
#include "server/model/damage.hpp"
#include "server/store/tables/ladder_tables.hpp"

namespace letterpile::server {
namespace {

const VersionRecord* find_version(const SavedLadder& ladder, VersionId id) {
  const auto found = std::ranges::lower_bound(ladder.versions, id, {}, &VersionRecord::id);
  return found != ladder.versions.end() && found->id == id ? &*found : nullptr;
}

/// Null unless it is there and accepted.
const VersionRecord* accepted_version(const SavedLadder& ladder, VersionId id) {
  const VersionRecord* found = find_version(ladder, id);
  return found != nullptr && found->state == VersionRecord::State::accepted ? found : nullptr;
}

void check_versions(const Saved& saved) {
  using enum VersionRecord::State;
  const SavedLadder& ladder = saved.ladder;
  for (const VersionRecord& version : ladder.versions) {
    const Intact intact("version", version.id);
    intact.require(version.id >= first_version_id && version.id <= ladder.last_version, "its id is out of range");
    intact.require(saved.has_player(version.author) && saved.has_player(version.player), "a player is missing");
    intact.require(version.state == waiting || version.state == accepted || version.state == rejected,
                   "its state is unknown");
    intact.require(decode_utf8(version.hash + " " + version.language).has_value(), "its hash or language is not text");
    intact.require(version.previous == 0 || accepted_version(ladder, version.previous) != nullptr,
                   "the version before it is missing");
  }
  std::set<PlayerId> authors;
  std::set<VersionId> chosen;
  for (const VersionRecord& version : ladder.versions) authors.insert(version.author);
  for (const ChoiceRecord& choice : ladder.choices) {
    const VersionRecord* version = find_version(ladder, choice.version);
    Intact("choice", choice.made.order)
        .require(choice.version == 0 ? authors.contains(choice.author)
                                     : version != nullptr && version->author == choice.author,
                 "its version is missing");
    chosen.insert(choice.version);
  }
  for (const VersionRecord& version : ladder.versions) {
    Intact("version", version.id).require(chosen.contains(version.id), "its submission is missing");
  }
  for (const LadderDealRecord& record : ladder.deals) {
    Intact("ladder deal", record.id).require(record.deal.possible(), "its slope is out of range");
  }
  for (const MeetingRecord& meeting : ladder.meetings) {
    for (const VersionId id : meeting.versions) {
      Intact("version", id)
          .require((id >= 1 && id <= anchor_count) || accepted_version(ladder, id) != nullptr,
                   "it has results, and is missing");
    }
    const bool countable = std::max({meeting.wins[0], meeting.wins[1], meeting.draws}) < 1'000'000;
    Intact("version", meeting.versions[0])
        .require(meeting.versions[0] < meeting.versions[1] && countable && meeting.games() % 2 == 0 &&
                     meeting.margins.size() <= meeting.games() / 2 &&
                     std::ranges::count(meeting.margins, INT32_MIN) == 0,
                 "its results are out of range");
  }
}

void check_finals(const Saved& saved) {
  const SavedLadder& ladder = saved.ladder;
  std::uint32_t number = 0;
  for (const FinalRecord& record : ladder.finals) {
    const Intact intact("final", record.number);
    intact.require(record.number == ++number, "the one before it is missing");
    intact.require(record.tournament != 0 && record.tournament <= saved.tournaments.last, "its tournament is missing");
    const auto clock = from_proto(record.rules.time_control());
    intact.require(!record.seeds.empty() && record.rules.pairs() <= most_final_pairs && clock && clock->timed() &&
                       record.deal(0).possible() && record.versions.size() <= most_ladder_authors,
                   "its rules are out of range");
    for (const VersionId id : record.versions) {
      intact.require(accepted_version(ladder, id) != nullptr, "a version is missing");
    }
  }
  for (const SavedTournament& tournament : saved.tournaments.unfinished) {
    const v1::TournamentRules& rules = tournament.record.rules;
    const FinalRecord* final =
        rules.final_number() - 1 < ladder.finals.size() ? &ladder.finals[rules.final_number() - 1] : nullptr;
    const bool named = std::ranges::count(ladder.finals, tournament.record.id, &FinalRecord::tournament) > 0;
    if (!named && !tournament.record.is_final()) continue;
    const auto is_in_time = [&](const RoundRecord& round) { return round.round <= rules.rounds(); };
    Intact("tournament", tournament.record.id)
        .require(final != nullptr && final->tournament == tournament.record.id &&
                     final->versions.size() == tournament.entries.size() && final->rules.pairs() == rules.pairs() &&
                     final->rules.rounds() == rules.rounds() && std::ranges::all_of(tournament.rounds, is_in_time),
                 "its final is missing, or does not fit it");
  }
}

}  // namespace

void check_ladder(const Saved& saved) {
  check_versions(saved);
  check_finals(saved);
}

}  // namespace letterpile::server
