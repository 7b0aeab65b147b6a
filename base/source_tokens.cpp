#include "base/source_tokens.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace letterpile {
namespace {

bool is_word_byte(char byte) { return ascii::is_letter_or_digit(byte) || ascii::is_beyond(byte) || byte == '_'; }

bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }

/// Of the blank or comment that starts `text`; 0 if none does.
size_t ignored_length(std::string_view text, Comments comments) {
  if (text.starts_with(comments == Comments::hash ? "#" : "//"))
    return std::min(text.find_first_of("\r\n"), text.size());
  if (comments == Comments::slashes && text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  return static_cast<unsigned char>(text.front()) <= ' ' ? 1 : 0;
}

/// Where the string that `quotes` open at the start of `text` ends: at the same again, or else where it must.
size_t string_end(std::string_view text, std::string_view quotes) {
  const bool one_line = quotes == "'" || quotes == "\"";
  size_t end = quotes.size();
  while (end < text.size() && !text.substr(end).starts_with(quotes) && !(one_line && ends_line(text[end]))) {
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
  // What lay beyond the last quote that was not closed. No string starts before it, so no line is searched twice.
  size_t beyond_stray_quote = text.size();
  for (text = ascii::without_utf8_mark(text); !text.empty();) {
    if (const size_t ignored = ignored_length(text, comments)) {
      at_margin = ends_line(text.front());
      first_on_line |= at_margin;
      text.remove_prefix(ignored);
      continue;
    }
    SourceToken token{Kind::mark, text.substr(0, 1), first_on_line, at_margin};
    size_t length = 1;
    if (text.size() <= beyond_stray_quote && (text.front() == '"' || text.front() == '\'' || text.front() == '`')) {
      const bool triple = text.starts_with(R"(""")") || text.starts_with("'''");
      const std::string_view quotes = text.substr(0, triple ? 3 : 1);
      const size_t end = string_end(text, quotes);
      if (text.substr(end).starts_with(quotes)) {
        token.kind = triple ? Kind::passage : Kind::string;
        token.quote = text.front();
        token.text = text.substr(quotes.size(), end - quotes.size());
        length = end + quotes.size();
      } else {
        beyond_stray_quote = text.size() - end;
      }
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
