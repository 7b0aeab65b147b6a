#include "local/grading/copies.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/ascii.hpp"
#include "base/secret.hpp"

namespace letterpile::local {
namespace {

constexpr std::array header_extensions{".h", ".hpp", ".hh", ".hxx"};
/// Their comments start with `#`. All other languages are taken to have those of C.
constexpr std::array hash_extensions{".py", ".rb", ".sh", ".pl", ".r", ".jl"};

std::string extension_of(const bot::ProgramFile& file) {
  return ascii::lowered(std::filesystem::path(file.path).extension().string());
}

/// The length of the string literal that `text` starts with, or 0. A quote that its line does not close, such as that
/// of a lifetime in Rust, opens none.
size_t literal_length(std::string_view text) {
  if (text[0] != '"' && text[0] != '\'' && text[0] != '`') return 0;
  const bool triple = text.starts_with(std::string(3, text[0]));
  const std::string_view quotes = text.substr(0, triple ? 3 : 1);
  const bool one_line = !triple && text[0] != '`';
  for (size_t at = quotes.size(); at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text.substr(at).starts_with(quotes)) return at + quotes.size();
    if (one_line && (text[at] == '\n' || text[at] == '\r')) return 0;
  }
  return one_line ? 0 : text.size();
}

/// The length of the comment that `text` starts with, or 0. Python's docstrings are comments too.
size_t comment_length(std::string_view text, bool with_hashes, bool starts_line) {
  if (text.starts_with(with_hashes ? "#" : "//")) return std::min(text.find_first_of("\r\n"), text.size());
  if (!with_hashes) return text.starts_with("/*") ? std::min(text.find("*/", 2), text.size() - 2) + 2 : 0;
  return starts_line && (text.starts_with(R"(""")") || text.starts_with("'''")) ? literal_length(text) : 0;
}

std::string bare_source(const bot::ProgramFile& file) {
  const bool with_hashes = std::ranges::count(hash_extensions, extension_of(file)) > 0;
  std::string bare;
  bool starts_line = true;
  for (std::string_view text = ascii::without_utf8_mark(file.content); !text.empty();) {
    const size_t comment = comment_length(text, with_hashes, starts_line);
    const size_t length = comment > 0 ? comment : std::max<size_t>(literal_length(text), 1);
    if (comment == 0) bare += text.substr(0, length);
    starts_line = text[0] == '\n' || text[0] == '\r' || (starts_line && (text[0] == ' ' || text[0] == '\t'));
    text.remove_prefix(length);
  }
  std::erase_if(bare, [](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); });
  return bare;
}

}  // namespace

std::string source_key(const bot::Languages& languages, const bot::ProgramFiles& files) {
  std::vector<std::string> hashes;
  for (const bot::ProgramFile& file : files) {
    const std::string extension = extension_of(file);
    const auto has_it = [&](const bot::Language& language) {
      return std::ranges::count(language.extensions, extension) > 0;
    };
    if (std::ranges::none_of(languages, has_it) && std::ranges::count(header_extensions, extension) == 0) continue;
    if (const std::string bare = bare_source(file); !bare.empty()) hashes.push_back(sha256(bare));
  }
  std::ranges::sort(hashes);
  return fmt::to_string(fmt::join(hashes, ""));
}

std::string identity_key(const bot::ProgramFiles& files) {
  std::string hashes;
  for (const bot::ProgramFile& file : files) {
    hashes += sha256(files.size() > 1 ? file.path : extension_of(file));
    hashes += sha256(file.content);
  }
  return hashes;
}

}  // namespace letterpile::local
