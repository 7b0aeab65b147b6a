#include "game/lists/collector.hpp"

#include <algorithm>
#include <bit>

#include "game/lists/cells.hpp"

namespace letterpile::lists {
namespace {

constexpr size_t most_examples = 5;
/// The most words to reserve room for. The expected count is only a guess, since a file's lines may all be empty.
constexpr size_t most_reserved = size_t{1} << 21;

}  // namespace

ListLine excerpt(int line, std::string_view text) {
  text = trim(text);
  size_t length = std::min<size_t>(text.size(), 200);
  while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
  return {line, std::string(text.substr(0, length))};
}

Collector::Collector(Folder folder, size_t expected, ListReport& report) : folder_(std::move(folder)), report_(report) {
  words_.reserve(std::min(expected, most_reserved));
}

Collector::Slot& Collector::slot_for(std::uint32_t hash) {
  for (size_t place = hash;; ++place) {
    Slot& slot = slots_[place & (slots_.size() - 1)];
    if (slot.word == 0) return slot;
    if (slot.hash != hash) continue;
    Word earlier;
    std::string identity;
    folder_.fold(words_[slot.word - 1].spelling, earlier, identity);
    if (identity == identity_) return slot;
  }
}

std::uint32_t Collector::hash_of(const std::string& identity) {
  return static_cast<std::uint32_t>(std::hash<std::string>()(identity));
}

void Collector::grow() {
  std::vector<Slot> larger(std::bit_ceil(2 * std::max(slots_.size(), words_.capacity() + 1)));
  const auto insert = [&](const Slot& slot) {
    size_t place = slot.hash;
    while (larger[place & (larger.size() - 1)].word != 0) ++place;
    larger[place & (larger.size() - 1)] = slot;
  };
  Word earlier;
  std::string identity;
  for (std::uint32_t index = 0; slots_.empty() && index < words_.size(); ++index) {
    folder_.fold(words_[index].spelling, earlier, identity);
    insert({hash_of(identity), index + 1});
  }
  for (const Slot& slot : slots_) {
    if (slot.word != 0) insert(slot);
  }
  slots_ = std::move(larger);
}

bool Collector::append() {
  room_ -= std::abs(word_.score);
  words_.push_back(std::move(word_));
  return room_ > 0;
}

bool Collector::keep(int line, std::optional<Score> score) {
  if (score) word_.score = *score;
  if (slots_.empty() && identity_ > last_identity_) {
    last_identity_.swap(identity_);
    return append();
  }
  if (2 * words_.size() >= slots_.size()) grow();
  const std::uint32_t hash = hash_of(identity_);
  Slot& slot = slot_for(hash);
  if (slot.word != 0) {
    ++report_.repeated;
    Word& earlier = words_[slot.word - 1];
    if (earlier.score != word_.score && report_.rescored++ == 0) {
      report_.first_rescored = excerpt(line, word_.spelling);
    }
    // Of `Bill` and `bill`, the common word is the one to show.
    if (casing_of(word_.spelling) == Casing::lower && casing_of(earlier.spelling) != Casing::lower)
      earlier.spelling = word_.spelling;
    return true;
  }
  slot = {hash, static_cast<std::uint32_t>(words_.size() + 1)};
  return append();
}

void Collector::skip(int line, std::string_view text) {
  if (report_.skipped++ < most_examples) report_.first_skipped.push_back(excerpt(line, text));
}

}  // namespace letterpile::lists
