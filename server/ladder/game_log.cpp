#include "server/ladder/game_log.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "server/ladder/turns.hpp"

namespace letterpile::server {
namespace {

std::string mover_at(const v1::Match& match, std::uint32_t ply) {
  return printable((ply % 2 == 0 ? match.first() : match.second()).player().name());
}

std::string describe_mistake(const v1::Analysis& analysis, std::uint32_t ply) {
  const auto review = std::ranges::find(analysis.plies(), ply, &v1::PlyReview::ply);
  if (review == analysis.plies().end() || review->given_away() == 0) return "";
  const auto better = std::ranges::max_element(review->options(), {}, &v1::Option::value);
  return fmt::format("; {} was better by {}", printable(better->letter()), counted(review->given_away(), "point"));
}

std::string describe_losing_move(const v1::Match& match, const v1::Analysis& analysis) {
  const auto estimates = std::ranges::count(analysis.plies(), false, &v1::PlyReview::exact);
  const std::string doubt =
      estimates == 0 ? ""
                     : fmt::format(" The engine could not prove anything of {}.", counted(estimates, "early move"));
  if (!analysis.has_losing_ply()) return fmt::format("No losing move was found.{}\n", doubt);
  return fmt::format("The losing move was that of {} at ply {}.{}\n", mover_at(match, analysis.losing_ply()),
                     analysis.losing_ply(), doubt);
}

}  // namespace

void add_turns(v1::GameLog& log, const HostedGameRecord& game) {
  if (game.errors_dropped) log.set_errors_dropped(true);
  for (size_t index = 0; index < game.cpu_ms.size(); ++index) {
    v1::LoggedTurn& turn = *log.add_turns();
    turn.set_ply(static_cast<std::uint32_t>(game.first_ply) + 2 * static_cast<std::uint32_t>(index));
    turn.set_cpu_ms(game.cpu_ms[index]);
    turn.set_errors(printable_lines(game.errors[index]));
  }
  std::sort(log.mutable_turns()->begin(), log.mutable_turns()->end(),
            [](const v1::LoggedTurn& left, const v1::LoggedTurn& right) { return left.ply() < right.ply(); });
}

std::string format_game_log(const v1::GameLog& log, const v1::Match& match, const v1::Analysis* analysis) {
  const auto version = [](std::uint32_t number) { return number == 0 ? "" : fmt::format(" version {}", number); };
  std::string text = fmt::format("{}{} against {}{}\n", mover_at(match, 0), version(log.first_version()),
                                 mover_at(match, 1), version(log.second_version()));
  const std::u32string moves = decode_utf8(match.moves()).value_or(U"");
  for (const v1::LoggedTurn& turn : log.turns()) {
    const std::uint32_t ply = turn.ply();
    text +=
        fmt::format("ply {}: {} {} in {} ms{}\n{}", ply, mover_at(match, ply),
                    ply < moves.size() ? "took " + printable(encode_utf8(moves[ply])) : "lost the game", turn.cpu_ms(),
                    analysis != nullptr ? describe_mistake(*analysis, ply) : "", indented_lines(turn.errors(), "    "));
  }
  if (!match.outcome().detail().empty()) text += printable(match.outcome().detail()) + "\n";
  if (analysis != nullptr && match.outcome().reason() == v1::END_REASON_FINISHED) {
    text += describe_losing_move(match, *analysis);
  }
  return text + (log.errors_dropped() ? "The standard error of a game as old as this is no longer kept.\n" : "");
}

}  // namespace letterpile::server
