#include "local/grading/copies.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/path_parts.hpp"
#include "base/secret.hpp"
#include "base/source_tokens.hpp"

namespace letterpile::local {
namespace {

constexpr std::array header_extensions{".h", ".hpp", ".hh", ".hxx"};
/// Their comments start with `#`. All other languages are taken to have those of C.
constexpr std::array hash_extensions{".py", ".rb", ".sh", ".pl", ".r", ".jl"};

std::string bare_source(const bot::ProgramFile& file) {
  const bool with_hashes = std::ranges::count(hash_extensions, path_parts::extension(file.path)) > 0;
  std::string bare;
  for (const SourceToken& token : source_tokens(file.content, with_hashes ? Comments::hash : Comments::slashes)) {
    const bool is_docstring = with_hashes && token.kind == SourceToken::Kind::passage && token.first_on_line;
    if (!is_docstring) bare += token.quote == 0 ? token.text : fmt::format("{0}{1}{0}", token.quote, token.text);
  }
  std::erase_if(bare, ascii::is_space);
  return bare;
}

}  // namespace

std::string source_key(const bot::Languages& languages, const bot::ProgramFiles& files) {
  std::vector<std::string> hashes;
  for (const bot::ProgramFile& file : files) {
    const std::string extension = path_parts::extension(file.path);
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
    hashes += sha256(files.size() > 1 ? file.path : path_parts::extension(file.path));
    hashes += sha256(file.content);
  }
  return hashes;
}

}  // namespace letterpile::local
