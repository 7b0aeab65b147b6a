#include "base/source_tokens.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace letterpile {
namespace {

bool is_word_byte(char byte) { return ascii::is_letter_or_digit(byte) || ascii::is_beyond(byte) || byte == '_'; }

/// The length of what starts `text`, up to and with the first `end` from `from` on.
size_t length_through(std::string_view text, size_t from, std::string_view end) {
  const size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

/// Of the blank, comment or documentation that starts `text`; 0 if none does.
size_t ignored_length(std::string_view text, Comments comments) {
  if (text.starts_with(comments == Comments::hash ? "#" : "//")) return std::min(text.find('\n'), text.size());
  if (comments == Comments::slashes && text.starts_with("/*")) return length_through(text, 2, "*/");
  if (text.starts_with(R"(""")") || text.starts_with("'''")) return length_through(text, 3, text.substr(0, 3));
  return static_cast<unsigned char>(text.front()) <= ' ' ? 1 : 0;
}

/// Where the string that starts `text` ends: at its quote, or else with its line.
size_t string_end(std::string_view text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text.front() && (text[end] != '\n' || text.front() == '`')) {
    end += text[end] == '\\' ? 2 : 1;
  }
  return std::min(end, text.size());
}

size_t word_length(std::string_view text) {
  const bool number = ascii::is_digit(text.front());  // As in 1'000.
  const auto end =
      std::ranges::find_if(text, [&](char byte) { return !is_word_byte(byte) && !(number && byte == '\''); });
  return static_cast<size_t>(end - text.begin());
}

}  // namespace

std::vector<SourceToken> source_tokens(std::string_view text, Comments comments) {
  using Kind = SourceToken::Kind;
  std::vector<SourceToken> tokens;
  bool first_on_line = true;
  bool at_margin = true;
  for (text = ascii::without_utf8_mark(text); !text.empty();) {
    if (const size_t ignored = ignored_length(text, comments)) {
      at_margin = text.front() == '\n';
      first_on_line |= at_margin;
      text.remove_prefix(ignored);
      continue;
    }
    SourceToken token{Kind::mark, text.substr(0, 1), first_on_line, at_margin};
    size_t length = 1;
    if (text.front() == '"' || text.front() == '\'' || text.front() == '`') {
      const size_t end = string_end(text);
      token.kind = Kind::string;
      token.text = text.substr(1, end - 1);
      length = end < text.size() && text[end] != '\n' ? end + 1 : end;
    } else if (is_word_byte(text.front())) {
      length = word_length(text);
      token.kind = Kind::word;
      token.text = text.substr(0, length);
    }
    tokens.push_back(token);
    text.remove_prefix(length);
    first_on_line = at_margin = false;
  }
  return tokens;
}

bool begins_with(SourceTokens tokens, std::initializer_list<std::string_view> wanted) {
  return has_run(tokens.first(std::min(tokens.size(), wanted.size())), wanted);
}

bool has_run(SourceTokens tokens, std::initializer_list<std::string_view> wanted) {
  const auto same = [](const SourceToken& token, std::string_view text) { return token.is(text); };
  return std::search(tokens.begin(), tokens.end(), wanted.begin(), wanted.end(), same) != tokens.end();
}

}  // namespace letterpile
