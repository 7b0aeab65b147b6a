// Tokens and hashes.
#pragma once

#include <string>
#include <string_view>

namespace letterpile {

/// `bytes` unpredictable bytes, in hex.
std::string make_token(size_t bytes = 24);

/// The SHA-256 of `text`, in hex.
std::string sha256(std::string_view text);

/// Whether two secrets are equal, in a time that does not depend on where they differ.
bool same_secret(std::string_view left, std::string_view right);

}  // namespace letterpile
