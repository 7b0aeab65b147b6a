#include "bot/program_input.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "base/ascii.hpp"
#include "base/path_parts.hpp"
#include "base/text.hpp"
#include "bot/program/program.hpp"
#include "game/encoding.hpp"
#include "game/puzzle.hpp"
#include "proto/protocol.hpp"

namespace letterpile::bot {
namespace {

/// A turn gives the hands, and not the order in which they were taken. Any order will do.
std::optional<std::vector<int>> moves_to_turn(const Pile& pile, const std::string& line) {
  std::istringstream fields(line);
  const auto next_letters = [&] {
    std::string letters;
    return !(fields >> letters) ? std::nullopt : letters == "-" ? LetterSet{0} : pile.letters_of(letters);
  };
  const auto left = next_letters();
  const auto mine = next_letters();
  const auto theirs = next_letters();
  if (!left || !mine || !theirs) return std::nullopt;
  const bool moves_first = std::popcount(*mine | *theirs) % 2 == 0;
  const auto end = Position::from_hands(pile, {moves_first ? *mine : *theirs, moves_first ? *theirs : *mine});
  if (!end || end->left() != *left) return std::nullopt;
  std::vector<int> moves;
  for (Position position(pile); position != *end; position = position.after(moves.back())) {
    moves.push_back(std::countr_zero(position.offer() & end->hand(position.to_move())));
  }
  return moves;
}

/// What a record's tags say of its clocks.
struct RecordedClocks {
  TimeControl control;
  Millis first_move = Millis::max();
  size_t opening = 0;
  std::vector<Millis> after_moves;  ///< The last belongs to the last move.
};

Result<RecordedClocks> read_clocks(const Record& record) {
  RecordedClocks clocks;
  const auto wrong = [](std::string_view tag, const Error& why) {
    return fail("its '# {}:' line: {}", tag, why.message);
  };
  if (const std::string text = record.tag("clock"); !text.empty()) {
    const auto control = TimeControl::parse(text);
    if (!control) return wrong("clock", control.error());
    clocks.control = *control;
  }
  if (const std::string text = record.tag("first-move"); !text.empty()) {
    const auto time = parse_seconds(text);
    if (!time) return wrong("first-move", time.error());
    clocks.first_move = *time;
  }
  const std::string opening = record.tag("opening");
  const char* const end = opening.data() + opening.size();
  if (std::from_chars(opening.data(), end, clocks.opening).ptr != end || clocks.opening > record.moves.size()) {
    return wrong("opening", {quote(opening) + " is not a number of its moves"});
  }
  const std::string all = record.tag("clocks");
  for (const std::string_view given : path_parts::split(all, " ")) {
    const auto time = parse_seconds(given);
    if (!time) return wrong("clocks", time.error());
    clocks.after_moves.push_back(*time);
  }
  if (clocks.after_moves.size() > record.moves.size())
    return wrong("clocks", {"it has more times than there are moves"});
  return clocks;
}

}  // namespace

std::optional<Record> parse_program_input(std::string_view text) {
  const auto decoded = decode_text(text, "");
  if (!decoded) return std::nullopt;
  std::istringstream lines{std::string(ascii::trim(decoded->text()))};
  size_t letter_count = 0;
  size_t word_count = 0;
  std::istringstream(lines.str()) >> letter_count >> word_count;
  std::string puzzle;
  std::string line;
  for (size_t count = 0; count < word_count + 2 && std::getline(lines, line); ++count) puzzle += line + '\n';
  const auto deal = parse_puzzle(puzzle, "");
  if (!deal) return std::nullopt;
  std::optional<std::vector<int>> moves;
  while (std::getline(lines, line)) {
    moves = moves_to_turn(deal->pile(), line);
    if (!moves) break;
  }
  return moves ? std::optional(Record{*deal, *moves}) : std::nullopt;
}

Result<std::string> recorded_input(const Record& record, Seat seat, size_t last_ply) {
  const auto clocks = read_clocks(record);
  if (!clocks) return fail(clocks.error());
  const size_t first_clocked = record.moves.size() - clocks->after_moves.size();
  const auto shown_at = [&](size_t ply) {
    if (!clocks->control.timed()) return Millis(untimed_ms);
    if (ply < clocks->opening + 2) return std::min(clocks->control.base, clocks->first_move);
    return ply - 2 < first_clocked ? clocks->control.base : clocks->after_moves[ply - 2 - first_clocked];
  };

  std::string input = format_puzzle(record.deal);
  Position position = record.deal.start();
  for (size_t ply = 0; ply < last_ply && !position.over(); ++ply) {
    if (position.to_move() == seat && ply >= clocks->opening) {
      input += turn_line(record.deal.pile(), position, static_cast<std::uint32_t>(shown_at(ply).count())) + '\n';
    }
    if (ply == record.moves.size()) break;
    position = position.after(record.moves[ply]);
  }
  return input;
}

}  // namespace letterpile::bot
