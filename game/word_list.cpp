#include "game/word_list.hpp"

#include <algorithm>
#include <charconv>

#include "game/file.hpp"
#include "game/text.hpp"

namespace letterpile {

Result<WordList> parse_word_list(std::string_view bytes, std::string_view label, const ListOptions& /*options*/) {
  ListReport report{.encoding = "UTF-8", .format = "words"};
  std::vector<Word> words;
  words.reserve(static_cast<size_t>(std::ranges::count(bytes, '\n')) + 1);
  for (int number = 1; !bytes.empty(); ++number) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(std::min(bytes.size(), line.size() + 1));
    const std::string_view word = line.substr(0, line.find_first_of(" \r"));
    if (word.empty()) continue;
    std::string letters(word);
    for (char& byte : letters) byte = static_cast<char>(byte & ~0x20);
    if (!std::ranges::all_of(letters, [](char byte) { return byte >= 'A' && byte <= 'Z'; })) {
      if (report.skipped++ == 0) report.first_skipped.push_back({number, std::string(word)});
      continue;
    }
    Score score = std::ssize(word);
    if (word.size() < line.size()) std::from_chars(line.data() + word.size() + 1, line.data() + line.size(), score);
    words.push_back({std::string(word), std::move(letters), score});
  }
  auto dictionary = Dictionary::make(std::move(words));
  if (!dictionary) return fail("{}: {}", label, dictionary.error().message);
  return WordList{std::move(*dictionary), std::move(report)};
}

Result<WordList> read_word_list(const std::string& path, const ListOptions& options) {
  const auto bytes = read_file(path);
  if (!bytes) return fail(bytes.error());
  return parse_word_list(*bytes, file_label(path), options);
}

}  // namespace letterpile
