#include "game/puzzle.hpp"

#include <algorithm>
#include <charconv>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "game/encoding.hpp"

namespace letterpile {
namespace {

struct Token {
  std::string_view text;  ///< Empty at the end of the puzzle.
  int line = 1;           ///< At the end, that of the last token.
};

class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  Token next() {
    const std::string_view before = rest_;
    const std::string_view text = ascii::take_token(rest_);
    if (!text.empty()) line_ += static_cast<int>(ascii::last_line({before.begin(), text.begin()})) - 1;
    return {text, line_};
  }

  size_t bytes_left() const { return rest_.size(); }

 private:
  std::string_view rest_;
  int line_ = 1;
};

/// An integer too large for a Score comes back as `score_limit`, which every use refuses.
std::optional<Score> to_integer(std::string_view token) {
  if (token.starts_with('+') && !token.starts_with("+-")) token.remove_prefix(1);
  Score value = 0;
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  if (error == std::errc::invalid_argument || end != token.data() + token.size()) return std::nullopt;
  return error == std::errc() ? std::clamp(value, -score_limit, score_limit) : score_limit;
}

std::optional<char32_t> to_point(std::string_view token) {
  if (token.size() == 1) return static_cast<unsigned char>(token[0]);
  const auto points = decode_utf8(compose(token).value_or(""));
  return points->size() == 1 ? std::optional(points->front()) : std::nullopt;
}

/// Whether `rest`, which follows the first token of `line`, has an integer and nothing else on that line.
bool only_score_follows(Tokens rest, int line) {
  const Token score = rest.next();
  const Token after = rest.next();
  return score.line == line && to_integer(score.text) && (after.text.empty() || after.line != line);
}

// From here on an error starts with its line number and a colon.

Result<Pile> parse_pile(Tokens& tokens, Score count, int line) {
  const auto miscounted = [&](size_t found) {
    return fail("{}: the first line promises {} letters, but the pile has {}", line, count, found);
  };
  std::u32string letters;
  while (std::ssize(letters) < count) {
    const Token token = tokens.next();
    const auto point = to_point(token.text);
    if (!point && !token.text.empty() && (letters.empty() || token.line == line)) {
      return fail("{}: the first line promises {} letters with spaces between them, but {} is not one letter",
                  token.line, count, quote(token.text));
    }
    // Where one letter is missing, a line such as `A 1` is the first word and not the rest of the pile.
    const bool is_entry = token.line != line && !letters.empty() && count - std::ssize(letters) == 1 &&
                          only_score_follows(tokens, token.line);
    if (!point || is_entry) return miscounted(letters.size());
    line = token.line;
    if (!is_letter(*point)) return fail("{}: {} in the pile is not a letter or a digit", line, quote(token.text));
    if (letters.find(*point) != std::u32string::npos) {
      return fail("{}: the letter {} is in the pile twice", line, quote(token.text));
    }
    letters += *point;
  }
  // Single letters that end the pile's line are more of the pile, unless they pair up as words and scores.
  Tokens ahead = tokens;
  size_t extra = 0;
  bool paired = true;
  Token token = ahead.next();
  for (; token.line == line && to_point(token.text); token = ahead.next()) {
    if (++extra % 2 == 0 && !to_integer(token.text)) paired = false;
  }
  const bool ends_line = token.text.empty() || token.line != line;
  if (!paired || (ends_line && extra % 2 == 1 && !to_integer(token.text))) return miscounted(letters.size() + extra);
  auto pile = Pile::make(std::move(letters));
  if (!pile) return fail("{}: {}", line, pile.error().message);
  return pile;
}

Result<Word> parse_word(const Token& word, const Token& number) {
  std::string spelling = *compose(word.text);
  if (!is_all_letters(spelling))
    return fail("{}: the word {} must be made of letters or digits", word.line, quote(spelling));
  const auto score = to_integer(number.text);
  if (score) return Word{spelling, spelling, *score};
  if (number.text.empty() || number.line != word.line) {
    return fail("{}: the word {} has no score", word.line, quote(spelling));
  }
  return fail("{}: the score of {} must be an integer, not {}", number.line, quote(spelling), quote(number.text));
}

Result<Dictionary> parse_words(Tokens& tokens, Score count) {
  std::vector<Word> words;
  words.reserve(std::min({static_cast<size_t>(count), tokens.bytes_left() / 4 + 1, size_t{1} << 20}));
  Score room = score_limit;
  while (std::ssize(words) < count) {
    const Token token = tokens.next();
    if (token.text.empty()) {
      return fail("{}: the first line promises {}, but the file ends after {}", token.line, counted(count, "word"),
                  words.size());
    }
    auto word = parse_word(token, tokens.next());
    if (!word) return fail(word.error());
    room -= std::abs(word->score);
    if (room <= 0) {
      return fail("{}: with the word {} the scores add up to 2^53 or more, signs aside", token.line, quote(token.text));
    }
    words.push_back(std::move(*word));
  }
  const Token extra = tokens.next();
  if (!extra.text.empty()) {
    return fail("{}: the first line promises {}, but the file goes on with {}", extra.line, counted(count, "word"),
                quote(extra.text));
  }
  auto dictionary = Dictionary::make(std::move(words));
  if (!dictionary) return fail("{}: {}", extra.line, dictionary.error().message);
  return dictionary;
}

Result<Deal> parse(Tokens tokens) {
  const Token first = tokens.next();
  if (first.text.empty()) return fail("1: the file is empty; a puzzle starts with its numbers of letters and of words");
  const Token second = tokens.next();
  const auto letter_count = to_integer(first.text);
  const auto word_count = to_integer(second.text);
  if (!letter_count || !word_count || *word_count < 0 || *word_count == score_limit) {
    const std::string_view wrong = letter_count ? second.text : first.text;
    return fail("{}: a puzzle starts with its numbers of letters and of words, such as '4 4'{}", first.line,
                wrong.empty() ? "" : ", not with " + quote(wrong));
  }
  if (*letter_count < Pile::min_size || *letter_count > Pile::max_size) {
    return fail("{}: a pile has {} to {} letters, not {}", first.line, Pile::min_size, Pile::max_size,
                first.text.substr(0, 40));
  }
  auto pile = parse_pile(tokens, *letter_count, second.line);
  if (!pile) return fail(pile.error());
  auto dictionary = parse_words(tokens, *word_count);
  if (!dictionary) return fail(dictionary.error());
  return Deal(std::move(*pile), std::move(*dictionary));
}

}  // namespace

Result<Deal> parse_puzzle(std::string_view text, std::string_view label) {
  const auto decoded = decode_text(text, label);
  if (!decoded) return fail(decoded.error());
  auto deal = parse(Tokens(decoded->text()));
  if (!deal) return fail("{}:{}", label, deal.error().message);
  return deal;
}

bool starts_like_puzzle(std::string_view text) {
  Tokens tokens(text);
  const Token first = tokens.next();
  const Token second = tokens.next();
  if (!to_integer(first.text) || !to_integer(second.text) || first.line != second.line) return false;
  const Token letter = tokens.next();
  const Token another = tokens.next();
  return letter.line == another.line && to_point(letter.text) && to_point(another.text);
}

std::string format_puzzle(const Deal& deal) {
  const Pile& pile = deal.pile();
  std::string text = fmt::format("{} {}\n{}\n", pile.size(), deal.dictionary().size(), pile.spell(pile.all(), " "));
  for (const Word& word : deal.dictionary().words()) text += fmt::format("{} {}\n", word.letters, word.score);
  return text;
}

std::string format_scores(const BySeat<Score>& scores) { return fmt::format("{}-{}", scores.first, scores.second); }

}  // namespace letterpile
