#include "tests/bench/server/large_store.hpp"

#include <map>

#include "engine/dealer/dealer.hpp"
#include "letterpile/v1/ladder.pb.h"
#include "proto/name.hpp"
#include "server/core/options.hpp"
#include "server/store/store.hpp"

namespace letterpile::bench {
namespace {

using server::PlayerId;
using server::VersionId;

constexpr server::Date first_of_january_2020 = 1'577'836'800;
constexpr int seconds_between_matches = 10;
constexpr int versions_for_a_deal = 10;
constexpr size_t matches_in_a_batch = 20'000;

class Filler {
 public:
  Filler(const std::string& directory, const StoreSize& size)
      : size_(size), store_(server::Store::open({.directory = directory}).value()) {}

  /// The authors hand in by turns. Each new version then plays its pairs, and the people play in between.
  void fill() {
    add_accounts();
    const int versions = size_.authors * size_.versions_each;
    for (int index = 0; index < versions; ++index) {
      const VersionId version = add_version(index);
      if (index % versions_for_a_deal == 0) add_deal(version + versions_for_a_deal - 1);
      const int rivals = std::min(index, size_.authors - 1);
      const std::int64_t due = std::int64_t{size_.matches} * (index + 1) / versions;
      while (last_match_ < due) {
        if (rivals > 0 && due - last_match_ >= 5) {
          for (int pair = 0; pair < 2; ++pair)
            add_pair(version - static_cast<VersionId>(random_.between(1, rivals)), version);
        }
        add_match_of_people();
      }
      if (batch_.ended.size() >= matches_in_a_batch) commit();
    }
    commit();
  }

 private:
  void commit() {
    if (const auto saved = store_->commit({&batch_, 1}); !saved) throw std::runtime_error(saved.error().message);
    batch_ = {};
  }

  server::Date date() const { return first_of_january_2020 + last_match_ * seconds_between_matches; }
  PlayerId author_of(VersionId version) const {
    return 1 + (version - server::first_version_id) % static_cast<PlayerId>(size_.authors);
  }
  PlayerId player_of(VersionId version) const { return static_cast<PlayerId>(size_.people) + author_of(version); }

  void add_accounts() {
    for (int number = 1; number <= size_.people; ++number) {
      const server::Rating rating{1000.0 + random_.between(0, 1000), 60};
      batch_.accounts.push_back({.id = static_cast<PlayerId>(number),
                                 .name = fmt::format("person{}", number),
                                 .token_hash = digest_of(stored_token),
                                 .fair = {.rating = rating, .proven = rating, .wins = 1}});
    }
    for (int number = 1; number <= size_.authors; ++number) {
      batch_.accounts.push_back({.id = static_cast<PlayerId>(size_.people + number),
                                 .name = fmt::format("person{}{}", number, ladder_suffix),
                                 .bot = true});
    }
  }

  VersionId add_version(int index) {
    const VersionId id = server::first_version_id + static_cast<VersionId>(index);
    v1::Bundle bundle;
    bundle.add_files()->set_path("bot.txt");
    bundle.mutable_files(0)->set_content(fmt::format("{:<4000}", id));
    const std::string bytes = bundle.SerializeAsString();
    const server::Moment moment{date(), static_cast<std::uint32_t>(index + 1)};
    batch_.ladder.bundles.push_back({sha256(bytes), bytes});
    batch_.ladder.versions.push_back(
        {{.id = id,
          .author = author_of(id),
          .player = player_of(id),
          .number = static_cast<std::uint32_t>(1 + index / size_.authors),
          .hash = sha256(bytes),
          .language = std::string(stored_language),
          .state = server::VersionRecord::State::accepted,
          .submitted = moment,
          .previous = index < size_.authors ? 0 : id - static_cast<VersionId>(size_.authors)},
         "it passed the check\n"});
    batch_.ladder.choices.push_back({author_of(id), id, moment});
    return id;
  }

  void add_deal(VersionId last_version) {
    const auto seeded = server::SeededDeal::usual(server::LadderOptions().letters, random_.next());
    ladder_deal_ = seeded.make();
    batch_.ladder.deals.push_back({++last_deal_, seeded, last_version});
    batch_.ladder.dictionaries.push_back({ladder_deal_->hash(), seeded});
  }

  /// Both seats always take the top letter. The winner is as given, whatever that scores.
  void add_match(BySeat<PlayerId> players, const server::SharedDeal& deal, Seat winner, v1::MatchPurpose purpose) {
    server::MatchRecord record{.id = ++last_match_,
                               .players = {{.id = players.first}, {.id = players.second}},
                               .deal = deal,
                               .time_control = server::LadderOptions().clock,
                               .started_at = date(),
                               .origin = {.purpose = purpose}};
    for (int letter = 0; letter < deal->pile().size(); ++letter) record.moves.push_back(letter);
    record.move_clocks.assign(record.moves.size(), 1000);
    record.outcome = std::make_shared<server::Outcome>(server::Outcome{.winner = winner, .date = date()});
    batch_.begun.push_back(record);
    batch_.ended.push_back(std::move(record));
  }

  void add_match_of_people() {
    // The first person is in every tenth.
    const int first = random_.chance(10) ? 1 : random_.between(2, size_.people / 2);
    const int second = random_.between(size_.people / 2 + 1, size_.people);
    add_match({static_cast<PlayerId>(first), static_cast<PlayerId>(second)}, fair_deal_, Seat::first,
              v1::MATCH_PURPOSE_UNSPECIFIED);
  }

  /// An author with a higher number is more likely to win both games.
  void add_pair(VersionId older, VersionId newer) {
    const std::array versions{older, newer};
    const int luck = random_.between(-size_.authors, size_.authors);
    const size_t winner = static_cast<int>(author_of(older)) + luck > static_cast<int>(author_of(newer)) ? 0 : 1;
    const server::MatchId pair = last_match_ + 1;
    for (const size_t first : {0U, 1U}) {
      add_match({player_of(versions.at(first)), player_of(versions.at(1 - first))}, ladder_deal_,
                winner == first ? Seat::first : Seat::second, v1::MATCH_PURPOSE_LADDER);
      for (const size_t side : {0U, 1U}) {
        batch_.ladder.games.push_back({.match = last_match_,
                                       .seat = side == first ? Seat::first : Seat::second,
                                       .author = author_of(versions.at(side)),
                                       .version = versions.at(side),
                                       .opponent = versions.at(1 - side),
                                       .purpose = v1::MATCH_PURPOSE_LADDER,
                                       .half_points = side == winner ? 2 : 0,
                                       .pair = pair,
                                       .first_ply = side == first ? 0 : 1,
                                       .cpu_ms = std::vector<std::uint32_t>(ladder_deal_->pile().size() / 2, 7)});
      }
    }
    server::MeetingRecord& meeting = meetings_.try_emplace(versions, server::MeetingRecord{versions}).first->second;
    meeting.wins.at(winner) += 2;
    meeting.margins.push_back((winner == 0 ? 1 : -1) * random_.between(1, 2000));
    meeting.last_deal = last_deal_;
    batch_.ladder.meetings.push_back(meeting);
  }

  StoreSize size_;
  std::unique_ptr<server::Store> store_;
  Random random_{1};
  server::Batch batch_;
  server::MatchId last_match_ = 0;
  server::DealId last_deal_ = 0;
  server::SharedDeal ladder_deal_;
  server::SharedDeal fair_deal_ = builtin_dealer().deal({}, 1).and_then(server::pack_deal).value();
  std::map<std::array<VersionId, 2>, server::MeetingRecord> meetings_;
};

}  // namespace

void fill_used_store(const std::string& directory, const StoreSize& size) { Filler(directory, size).fill(); }

}  // namespace letterpile::bench
