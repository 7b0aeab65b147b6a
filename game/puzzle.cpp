#include "game/puzzle.hpp"

#include <charconv>

#include "game/file.hpp"
#include "game/text.hpp"

namespace letterpile {
namespace {

/// The words of a text, with the line of the last one given.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  /// Empty at the end of the text.
  std::string_view next() {
    int endings = 0;
    for (; !rest_.empty() && is_gap(rest_[0]); rest_.remove_prefix(1)) {
      if (rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n"))) ++endings;
    }
    if (!rest_.empty()) line_ += endings;
    size_t length = 0;
    while (length < rest_.size() && !is_gap(rest_[length])) ++length;
    const std::string_view token = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return token;
  }

  int line() const { return line_; }

 private:
  static bool is_gap(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

  std::string_view rest_;
  int line_ = 1;
};

std::optional<Score> to_integer(std::string_view token) {
  if (token.starts_with('+') && !token.starts_with("+-")) token.remove_prefix(1);
  Score value = 0;
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  if (error != std::errc() || end != token.data() + token.size()) return std::nullopt;
  return value;
}

Result<Pile> parse_pile(Tokens& tokens, Score count) {
  if (count < Pile::min_size || count > Pile::max_size) {
    return fail("a pile has {} to {} letters, not {}", Pile::min_size, Pile::max_size, count);
  }
  std::u32string letters;
  while (std::ssize(letters) < count) {
    const std::string_view token = tokens.next();
    const auto points = decode_utf8(compose(token).value_or(""));
    if (points->size() != 1) {
      return fail("the first line promises {} letters, but after {} comes {}", count, letters.size(),
                  token.empty() ? "the end of the file" : quote(token));
    }
    letters += *points;
  }
  return Pile::make(std::move(letters));
}

Result<Deal> parse(Tokens& tokens) {
  const std::string_view first = tokens.next();
  if (first.empty()) return fail("the file is empty; a puzzle starts with its numbers of letters and of words");
  const auto letter_count = to_integer(first);
  const auto word_count = to_integer(tokens.next());
  if (!letter_count || !word_count || *word_count < 0) {
    return fail("a puzzle starts with its numbers of letters and of words, such as '4 4'");
  }
  auto pile = parse_pile(tokens, *letter_count);
  if (!pile) return fail(pile.error());

  std::vector<Word> words;
  while (std::ssize(words) < *word_count) {
    const std::string_view token = tokens.next();
    if (token.empty()) return fail("the first line promises {} words, but there are {}", *word_count, words.size());
    const auto spelling = compose(token);
    if (!spelling) return fail("the word {} is not UTF-8 text", quote(token));
    const std::string_view number = tokens.next();
    const auto score = to_integer(number);
    if (!score) return fail("the score of {} must be an integer, not {}", quote(token), quote(number));
    words.push_back({*spelling, *spelling, *score});
  }
  if (const auto extra = tokens.next(); !extra.empty()) {
    return fail("the first line promises {} words, but {} follows them", *word_count, quote(extra));
  }
  auto dictionary = Dictionary::make(std::move(words));
  if (!dictionary) return fail(dictionary.error());
  return Deal(std::move(*pile), std::move(*dictionary));
}

}  // namespace

Result<Deal> parse_puzzle(std::string_view text, std::string_view label) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  Tokens tokens(text);
  auto deal = parse(tokens);
  if (!deal) return fail("{}:{}: {}", label, tokens.line(), deal.error().message);
  return deal;
}

Result<Deal> read_puzzle(const std::string& path) {
  const auto text = read_file(path);
  if (!text) return fail(text.error());
  return parse_puzzle(*text, file_label(path));
}

std::string format_puzzle(const Deal& deal) {
  const Pile& pile = deal.pile();
  std::string text = fmt::format("{} {}\n{}\n", pile.size(), deal.dictionary().size(), pile.spell(pile.all(), " "));
  for (const Word& word : deal.dictionary().words()) text += fmt::format("{} {}\n", word.letters, word.score);
  return text;
}

std::string format_scores(const BySeat<Score>& scores) { return fmt::format("{}-{}", scores.first, scores.second); }

}  // namespace letterpile
