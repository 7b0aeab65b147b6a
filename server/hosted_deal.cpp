#include "server/hosted_deal.hpp"

#include <map>
#include <mutex>

#include "game/text.hpp"
#include "proto/dictionary_text.hpp"
#include "proto/secret.hpp"

namespace letterpile::server {
namespace {

/// A whole word list takes megabytes, so the live matches that play with the same one share it.
SharedDeal share_large(Pile pile, const Dictionary& dictionary, const std::string& hash) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const HostedDeal>> by_hash;
  const std::lock_guard lock(mutex);
  std::erase_if(by_hash, [](const auto& entry) { return entry.second.expired(); });
  const SharedDeal known = by_hash[hash].lock();
  auto hosted = std::make_shared<const HostedDeal>(
      HostedDeal{Deal(std::move(pile), known ? known->deal.dictionary() : dictionary), hash});
  by_hash[hash] = hosted;
  return hosted;
}

}  // namespace

Result<SharedDeal> host_deal(const Deal& deal) {
  const Pile& pile = deal.pile();
  std::vector<Word> words;
  words.reserve(deal.entries().size());
  for (const Entry& entry : deal.entries()) {
    Word word = deal.word(entry);
    if (std::max(word.letters.size(), word.spelling.size()) > HostedDeal::max_word_bytes) {
      return fail("the word {} is longer than {} bytes", quote(word.spelling), HostedDeal::max_word_bytes);
    }
    if (!pile.case_matters()) {
      std::u32string points = *decode_utf8(word.letters);
      for (char32_t& point : points) point = to_upper(point);
      word.letters = encode_utf8(points);
    }
    words.push_back(std::move(word));
  }
  auto dictionary = Dictionary::make(std::move(words));
  if (!dictionary) return fail(dictionary.error());
  const std::string text = canonical_text(*dictionary);
  const bool small = dictionary->size() <= HostedDeal::inline_words && text.size() <= HostedDeal::inline_bytes;
  if (!small) return share_large(pile, *dictionary, sha256(text));
  return std::make_shared<const HostedDeal>(HostedDeal{Deal(pile, std::move(*dictionary)), ""});
}

}  // namespace letterpile::server
