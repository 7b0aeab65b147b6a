// The forms in which the store keeps numbers and messages inside a column.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/path_parts.hpp"
#include "base/secret.hpp"

namespace letterpile::server {

using Blob = std::vector<std::uint8_t>;

/// Four bytes, little-endian.
inline void put32(Blob& bytes, std::uint32_t number) {
  for (int shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<std::uint8_t>(number >> shift));
}

inline std::uint32_t get32(const std::uint8_t* bytes) {
  std::uint32_t number = 0;
  for (int index = 3; index >= 0; --index) number = number << 8 | bytes[index];
  return number;
}

inline Blob numbers_blob(std::span<const std::uint32_t> numbers) {
  Blob bytes;
  bytes.reserve(4 * numbers.size());
  for (const std::uint32_t number : numbers) put32(bytes, number);
  return bytes;
}

inline std::vector<std::uint32_t> numbers_in(const std::string& blob) {
  std::vector<std::uint32_t> numbers(blob.size() / 4);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(blob.data());
  for (size_t index = 0; index < numbers.size(); ++index) numbers[index] = get32(bytes + 4 * index);
  return numbers;
}

inline Blob digests_blob(std::span<const Digest> digests) {
  Blob bytes;
  for (const Digest& digest : digests) bytes.insert(bytes.end(), digest.begin(), digest.end());
  return bytes;
}

inline std::vector<Digest> digests_in(const std::string& blob) {
  std::vector<Digest> digests(blob.size() / sizeof(Digest));
  for (size_t index = 0; index < digests.size(); ++index) {
    std::copy_n(blob.data() + index * sizeof(Digest), sizeof(Digest), digests[index].begin());
  }
  return digests;
}

/// With a space between each two.
inline std::string words_text(const std::vector<std::string>& words) { return fmt::to_string(fmt::join(words, " ")); }

inline std::vector<std::string> words_in(const std::string& text) {
  const auto words = path_parts::split(text, " ");
  return {words.begin(), words.end()};
}

inline Blob bytes_blob(const std::string& bytes) { return {bytes.begin(), bytes.end()}; }

}  // namespace letterpile::server
