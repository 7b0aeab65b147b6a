#include "server/ladder/turns.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "proto/cpu_clock.hpp"

namespace letterpile::server {
namespace {

constexpr std::string_view cut_mark = "[...]";

/// Cuts the longest turns to one length, so that all fit. Each keeps its end, where a crash says its last words.
void cut_to_fit(std::vector<std::string>& errors) {
  std::vector<size_t> sizes;
  sizes.reserve(errors.size());
  for (const std::string& bytes : errors) sizes.push_back(bytes.size());
  std::ranges::sort(sizes);
  size_t room = kept_error_bytes;
  size_t whole = 0;
  while (whole < sizes.size() && sizes[whole] * (sizes.size() - whole) <= room) room -= sizes[whole++];
  if (whole == sizes.size()) return;
  const size_t longest = room / (sizes.size() - whole);
  for (std::string& bytes : errors) {
    if (bytes.size() <= longest) continue;
    bytes = std::string(cut_mark) + bytes.substr(bytes.size() - longest + cut_mark.size());
  }
}

}  // namespace

Refusable<Ruling> rule_on(const Match& match, const v1::PlayedTurn& turn, bool first_turn) {
  const Seat seat = match.position().to_move();
  const CpuClock clock{match.record().clocks[seat], first_turn ? hosted_start_time : Millis(0)};
  Ruling ruling{.charge = clock.charge_for(Millis(turn.cpu_ms()))};
  const bool late = clock.overrun_by(Millis(turn.cpu_ms()));
  if (late || !turn.fault().empty()) {
    ruling.loss = match.outcome(late ? v1::END_REASON_TIMEOUT : v1::END_REASON_FORFEITED, other(seat),
                                clip(turn.fault(), max_fault_length));
    return ruling;
  }
  ruling.letter = turn.letter().size() > max_letter_bytes ? -1 : match.deal().pile().find(turn.letter()).value_or(-1);
  if (match.position().can_take(ruling.letter)) return ruling;
  return refuse(v1::ERROR_CODE_INVALID, "{} is not on offer at ply {}", quote(turn.letter()), match.position().ply());
}

void note_turn(HostedGameRecord& game, int ply, const v1::PlayedTurn& turn) {
  if (game.cpu_ms.empty()) game.first_ply = ply;
  game.cpu_ms.push_back(turn.cpu_ms());
  game.errors.push_back(turn.errors());
  cut_to_fit(game.errors);
}

void note_result(HostedGameRecord& game, const MatchRecord& match) {
  game.match = match.id;
  game.purpose = match.origin.purpose;
  game.half_points = !match.outcome->winner ? 1 : match.outcome->winner == game.seat ? 2 : 0;
}

Refusable<ReplayedGame> replay(MatchRecord start, const v1::PlayedGame& game, const ServiceLimits& limits) {
  Match match(std::move(start), limits, Time(0));
  BySeat<HostedGameRecord> turns{{.seat = Seat::first}, {.seat = Seat::second}};
  for (const v1::PlayedTurn& turn : game.turns()) {
    if (!match.live()) return refuse(v1::ERROR_CODE_INVALID, "a game has a turn after its end");
    const int ply = match.position().ply();
    auto ruling = rule_on(match, turn, ply < 2);
    if (!ruling) return refuse(ruling.error());
    note_turn(turns[match.position().to_move()], ply, turn);
    if (!ruling->loss) match.move_hosted(ruling->letter, ruling->charge);
    if (ruling->loss || match.position().over()) {
      Outcome outcome = ruling->loss ? std::move(*ruling->loss) : match.finished();
      outcome.date = match.record().started_at;
      match.end(std::move(outcome), Time(0));
    }
  }
  if (match.live()) return refuse(v1::ERROR_CODE_INVALID, "a game stops at ply {}, before its end", game.turns_size());
  return ReplayedGame{match.record(), std::move(turns)};
}

std::string gist_of_build_log(const std::string& log) {
  constexpr size_t longest = 300;
  // A program that reached the check was built, whatever the compiler said. Failing both, the last words are ours.
  size_t found = log.find("The check failed");
  if (found == std::string::npos) found = log.find("error");
  if (found == std::string::npos) found = log.find_last_not_of('\n');
  const size_t start = log.rfind('\n', found) + 1;
  return clip(log.substr(start, log.find('\n', start) - start), longest);
}

}  // namespace letterpile::server
