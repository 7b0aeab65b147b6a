#include "game/record.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/ascii.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "game/encoding.hpp"
#include "game/puzzle.hpp"

namespace letterpile {
namespace {

using ascii::take_token;

constexpr std::string_view keyword = "moves";

constexpr std::string_view gaps = " \t\n\v\f\r";

/// Where the keyword stands, or the size of `text`. MOVES may also be a word of the dictionary, so the keyword is the
/// one that the puzzle's counts leave over; where the counts are wrong, the last one that no number follows.
size_t find_moves(std::string_view text) {
  std::string_view rest = text;
  const auto take_count = [&] { return std::strtoull(std::string(take_token(rest)).c_str(), nullptr, 10); };
  const auto letters = take_count();
  const auto puzzle_tokens = letters + 2 * take_count();
  size_t found = text.size();
  for (size_t index = 0; !rest.empty(); ++index) {
    const std::string_view token = take_token(rest);
    const std::string_view word = token.substr(0, token.size() - token.ends_with(':'));
    if (word.size() != keyword.size() || fold_case(word) != keyword) continue;
    const auto at = static_cast<size_t>(token.data() - text.data());
    if (index == puzzle_tokens) return at;
    std::string_view ahead = rest;
    if (take_token(ahead).find_first_not_of("+-0123456789") != std::string_view::npos) found = at;
  }
  return found;
}

Result<void> add_moves(const Pile& pile, std::string_view text, std::vector<int>& moves) {
  const auto composed = compose(text);
  if (!composed) return fail("the moves {} are not UTF-8 text", quote(ascii::trim(text, gaps)));
  Position position = position_after(pile, moves);
  const std::u32string points = *decode_utf8(*composed);
  for (const char32_t point : points) {
    if (is_space(point) || point == ',') continue;
    const std::string move = fmt::format("move {} takes {}", moves.size() + 1, quote(encode_utf8(point)));
    const auto letter = pile.find(point);
    if (position.over()) return fail("{}, but the pile is empty by then", move);
    if (!letter) return fail("{}, which is not in the pile", move);
    if (!position.can_take(*letter))
      return fail("{}, but the choice is {}", move, pile.spell(position.offer(), " or "));
    moves.push_back(*letter);
    position = position.after(*letter);
  }
  return {};
}

bool is_count(std::string_view token) {
  return !token.empty() && token.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Cuts `text` before each line that opens a puzzle after the one before it is complete. The comments above that line
/// go with it.
std::vector<std::string_view> split_records(std::string_view text) {
  std::vector<std::string_view> pieces;
  size_t start = 0;
  size_t content_end = 0;  // Of the last line that is neither blank nor a comment.
  unsigned long long seen = 0;
  unsigned long long needed = 2;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = ascii::take_line(rest);
    std::string_view ahead = line;
    const std::string_view first = take_token(ahead);
    if (first.empty() || first.starts_with('#')) continue;
    // Moves may be digits too, so after them the two counts must be alone on their line.
    if (seen >= needed && is_count(first) && is_count(take_token(ahead)) &&
        (seen == needed || take_token(ahead).empty())) {
      pieces.push_back(text.substr(start, content_end - start));
      start = content_end;
      seen = 0;
      needed = 2;
    }
    for (std::string_view token = take_token(line); !token.empty(); token = take_token(line)) {
      if (++seen <= 2) needed += seen * std::strtoull(std::string(token).c_str(), nullptr, 10);
    }
    content_end = text.size() - rest.size();
  }
  pieces.push_back(text.substr(start));
  return pieces;
}

}  // namespace

std::string Record::tag(std::string_view name) const {
  const auto found = tags.find(name);
  return found == tags.end() ? "" : found->second;
}

std::string format_record(const Record& record) {
  std::string text;
  const auto comment = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) text += fmt::format("# {}: {}\n", key, printable(value));
  };
  comment("first", record.names.first);
  comment("second", record.names.second);
  comment("result", record.result);
  for (const std::string_view name : record_tags) comment(name, record.tag(name));
  text += format_puzzle(record.deal);
  text += keyword;
  for (const int letter : record.moves) text += " " + record.deal.pile().letter(letter);
  return text + "\n";
}

Result<Record> parse_record(std::string_view text, std::string_view label) {
  const auto decoded = decode_text(text, label);
  if (!decoded) return fail(decoded.error());
  text = decoded->text();
  decltype(Record::tags) tags;
  BySeat<std::string> names;
  std::string result;
  std::string body;  // Comments become blank lines, so that errors keep their line numbers.
  while (!text.empty()) {
    const std::string_view line = ascii::take_line(text);
    const std::string_view content = ascii::trim(line, gaps);
    if (!content.starts_with('#')) {
      body.append(line) += '\n';
      continue;
    }
    body += '\n';
    const std::string_view comment = ascii::trim(content.substr(1), gaps);
    const std::string_view name = comment.substr(0, comment.find(':'));
    if (name.size() == comment.size()) continue;
    const std::string value = printable(ascii::trim(comment.substr(name.size() + 1), gaps));
    if (name == "first") names.first = value;
    if (name == "second") names.second = value;
    if (name == "result") result = value;
    if (std::ranges::count(record_tags, name) > 0) tags[std::string(name)] = value;
  }

  std::string_view puzzle = std::string_view(body).substr(0, find_moves(body));
  std::string_view rest = std::string_view(body).substr(puzzle.size());
  auto deal = parse_puzzle(puzzle, label);
  if (!deal) return fail(deal.error());
  Record record{std::move(*deal), {}, std::move(names), std::move(result), std::move(tags)};

  size_t line = ascii::last_line(puzzle);
  for (take_token(rest); !rest.empty(); ++line) {
    const auto added = add_moves(record.deal.pile(), ascii::take_line(rest), record.moves);
    if (!added) return fail("{}:{}: {}", label, line, added.error().message);
  }
  return record;
}

Result<std::vector<Record>> parse_records(std::string_view text, std::string_view label, const std::string& encoding) {
  const auto decoded = decode_text(text, label, encoding);
  if (!decoded) return fail(decoded.error());
  const std::string_view whole = decoded->text();
  std::vector<Record> records;
  auto only = parse_record(whole, label);
  if (only) {
    records.push_back(std::move(*only));
    return records;
  }
  const std::vector<std::string_view> pieces = split_records(whole);
  if (pieces.size() == 1) return fail(only.error());
  for (const std::string_view piece : pieces) {
    auto record = parse_record(piece, label);
    if (!record) {
      // Blank lines in front give the error its line in the whole text.
      const size_t above =
          ascii::last_line(std::string_view(whole).substr(0, static_cast<size_t>(piece.data() - whole.data()))) - 1;
      return fail(parse_record(std::string(above, '\n').append(piece), label)
                      .and_then([&](const Record&) { return record; })
                      .error());
    }
    records.push_back(std::move(*record));
  }
  return records;
}

Result<std::vector<Record>> read_records(const std::string& path, const std::string& encoding) {
  const auto text = read_file(path);
  if (!text) return fail(text.error());
  return parse_records(*text, file_label(path), encoding);
}

Result<Record> read_record(const std::string& path, const std::string& encoding) {
  auto records = read_records(path, encoding);
  if (!records) return fail(records.error());
  if (records->size() > 1)
    return fail("{}: it holds {} puzzles, and only one can be used here", file_label(path), records->size());
  return std::move(records->front());
}

Result<std::vector<int>> parse_moves(const Pile& pile, std::string_view text) {
  std::vector<int> moves;
  if (const auto added = add_moves(pile, text, moves); !added) return fail(added.error());
  return moves;
}

}  // namespace letterpile
