#include "base/secret.hpp"

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <vector>

namespace letterpile {

std::string to_hex(std::span<const unsigned char> bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  hex.reserve(2 * bytes.size());
  for (const unsigned char byte : bytes) hex += {digits[byte >> 4], digits[byte & 15]};
  return hex;
}

Result<Digest> parse_digest(std::string_view hex) {
  Digest digest{};
  for (size_t index = 0; index < digest.size() && 2 * index + 2 <= hex.size(); ++index) {
    std::from_chars(&hex[2 * index], &hex[2 * index] + 2, digest[index], 16);
  }
  if (to_hex(digest) != hex) return fail("a hash is 64 digits of lower-case hex");
  return digest;
}

std::string make_token(size_t bytes) {
  std::vector<unsigned char> random(bytes);
  // Straight from the system: OpenSSL's generator takes a millisecond to start, which every command would pay.
  constexpr size_t most_at_once = 256;
  for (size_t done = 0; done < bytes; done += most_at_once) {
    if (getentropy(&random[done], std::min(bytes - done, most_at_once)) != 0) {
      throw std::runtime_error("no source of randomness");
    }
  }
  return to_hex(random);
}

Digest digest_of(std::string_view text) {
  Digest digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return digest;
}

bool same_secret(const Digest& left, const Digest& right) {
  return CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

}  // namespace letterpile
