// The tournaments of a server: it answers their requests, has their pairs dealt, and hands their games to the referee.
#pragma once

#include "server/accounts/sessions.hpp"
#include "server/lobby/dealing.hpp"
#include "server/tournaments/director_options.hpp"
#include "server/tournaments/running.hpp"

namespace letterpile::server {

class Director {
 public:
  Director(Context& context, Dealing& dealing, Referee& referee, Sessions& sessions, SavedTournaments saved,
           DirectorOptions options);

  Later<v1::Tournament> create(Request request, v1::CreateTournament order);
  Later<v1::Tournament> edit(Request request, v1::EditTournament order);
  Later<v1::Tournament> start(const Request& request, const v1::StartTournament& order);
  Later<v1::Ok> remove(Request request, v1::DeleteTournament order);
  Later<v1::Tournament> annul(const Request& request, const v1::AnnulMatch& order);
  Later<v1::Tournament> disqualify(const Request& request, const v1::Disqualify& order);
  Later<v1::Tournament> close(const Request& request, const v1::CloseTournament& order);
  Later<v1::Tournament> join(const Request& request, const v1::JoinTournament& join);
  Handled ready(const Request& request, const v1::Ready& ready);
  Later<v1::Tournament> leave(const Request& request, const v1::LeaveTournament& leave);
  Later<v1::Tournament> show(const Request& request, const v1::GetTournament& query);
  v1::Tournaments list(const Request& request, const v1::ListTournaments& query);

  // For the ladder's finals, whose pairs are played elsewhere.
  static Handled check_size(const v1::TournamentRules& rules, size_t players);
  TournamentId open_final(const v1::TournamentRules& rules, std::vector<std::string> players);
  /// One that has not finished, or null.
  Running* find_playing(TournamentId id);
  Later<v1::Tournament> show_standings(const Request& request, TournamentId id);

  /// Whether a tournament that is being played has an entry for a name with this `name_key` that nobody has claimed.
  bool awaits(const std::string& key) const;
  /// Takes an erased person's names out of the titles in memory.
  void redact(const Erasure& erasure);
  /// Between these two, the store may lose what a correction has read, so none is made.
  void pause_corrections() { ++pauses_; }
  void resume_corrections() { --pauses_, ++revision_; }
  /// Whether a tournament that has not finished deals from this word list.
  bool uses_list(const std::string& name) const;
  /// Acts on the dates, countdowns and waits that have passed, and deals again where dealing failed.
  void tick();

 private:
  Running& load(SavedTournament&& saved);
  Running* find(TournamentId id);

  // director_setup.cpp
  using Names = google::protobuf::RepeatedPtrField<std::string>;
  Refusable<v1::TournamentRules> check_rules(v1::TournamentRules rules) const;
  /// Those whom the host enters, with a champion first.
  Refusable<std::vector<std::string>> check_players(const v1::TournamentRules& rules, const Names& listed,
                                                    const Names& house_bots) const;
  /// Makes one deal on trial, so that rules that no deal fits are refused at once.
  Later<SharedDeal> try_deal(const Request& request, const v1::TournamentRules& rules);
  /// The tournament that a key has created, or 0.
  TournamentId created_by(const std::string& key) const;
  Running& open(TournamentRecord record, std::vector<std::string> names);
  Refusable<Running*> require_unstarted(TournamentId id);
  Refusable<v1::Tournament> replace(const v1::EditTournament& order, const v1::TournamentRules& rules);

  // director_corrections.cpp
  /// It gets the finished match that it is about, if it is about one; in a final, both of that pair.
  using Correction = std::function<Handled(Running&, std::span<const MatchRecord>)>;
  /// Applies it to a tournament, or to the tournament of a match, which is loaded if it has finished.
  Later<v1::Tournament> correct(Request request, TournamentId id, MatchId match, Correction correction);

  // director_requests.cpp
  static tl::unexpected<Refusal> not_found(TournamentId id);
  static tl::unexpected<Refusal> not_entered(std::string_view name, TournamentId id);
  /// Shows a tournament that is not being played, to one of its players if `entrant` is set.
  Later<v1::Tournament> show_finished(Request request, TournamentId id, const Player* entrant);

  // director.cpp
  void attend(Running& running, EntryId entry, Player& player, std::uint32_t at_once, bool countdown = false) const;
  void call_house_bots(Running& running);
  /// A house bot plays wherever the host has entered it.
  void call_house_bot(Running& running, Player& player) const;
  /// Begins what can be begun, and tells those for whom the tournament is over. Call it after every change.
  void advance(Running& running);
  /// `number` is added to the seed. `rounds` is how many sets of seeds to try.
  std::function<Result<SharedDeal>()> deal_job(const v1::TournamentRules& rules, std::uint64_t number = 0,
                                               std::uint64_t rounds = 1) const;
  void deal(Running& running, const PairId& id);
  void dealt(TournamentId tournament, const PairId& id, Result<SharedDeal> deal);
  /// Begins the pair's game, or the countdown to it.
  void call_players(Running& running, Tournament::Pair& pair);
  void keep_countdowns(Running& running);
  void begin(Running& running, Tournament::Pair& pair);
  void match_ended(const MatchRecord& match);
  void withdraw_everywhere(const Player& player);
  void finish(Running& running);
  /// Tells everyone who is there that it has finished, and gives those standings.
  v1::Tournament dismiss(Running& running, std::vector<EntryId>* ranking = nullptr);
  bool is_sealed(const MatchRecord& match);

  Context& context_;
  Dealing& dealing_;
  Referee& referee_;
  const DirectorOptions options_;
  /// A tournament that has finished stays here until that is saved.
  std::map<TournamentId, Running> running_;
  /// The newest, without their standings.
  std::map<TournamentId, TournamentRecord> finished_;
  TournamentId last_;
  /// Counts corrections and deletions. What was read from the store before one of them is out of date.
  std::uint64_t revision_ = 0;
  int pauses_ = 0;
  /// The date less the time at the last tick, in seconds. It leaps when the machine has slept.
  std::optional<std::int64_t> date_offset_;
};

}  // namespace letterpile::server
