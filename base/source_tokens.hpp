// Splits a program's source into words, strings and marks, without its comments. It is no parser, but enough to see
// what a file imports and declares.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace letterpile {

struct SourceToken {
  /// A passage is a string in triple quotes. Most are documentation.
  enum class Kind { word, string, passage, mark };

  Kind kind;
  /// A string is without its quotes, and a mark is one byte.
  std::string_view text;
  /// Whether nothing stands before it on its line but blanks, and whether not even those do.
  bool first_on_line = false;
  bool at_margin = false;
  /// What a string or a passage stands between.
  char quote = 0;

  /// Whether it is this word or mark.
  bool is(std::string_view wanted) const { return quote == 0 && text == wanted; }
};

using SourceTokens = std::span<const SourceToken>;

/// `hash` is Python's `#`; `slashes` is `//` and `/* */`.
enum class Comments { hash, slashes };

/// The tokens point into `text`. A quote that is not closed, such as that of a lifetime in Rust, is a mark.
std::vector<SourceToken> source_tokens(std::string_view text, Comments comments);

/// Whether the first tokens are these words and marks.
bool begins_with(SourceTokens tokens, std::initializer_list<std::string_view> wanted);

/// Whether these words and marks come in a row anywhere.
bool has_run(SourceTokens tokens, std::initializer_list<std::string_view> wanted);

}  // namespace letterpile
