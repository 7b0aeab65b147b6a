#include "bot/program_input.hpp"

#include <sstream>

#include "base/ascii.hpp"
#include "game/encoding.hpp"
#include "game/puzzle.hpp"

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

}  // namespace letterpile::bot
