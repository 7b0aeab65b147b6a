// How a request is refused, and where its reply goes.
#pragma once

#include "base/result.hpp"
#include "proto/protocol.hpp"
#include "server/model/connection_id.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {

/// Who asked. It stays harmless after the connection has gone.
struct Caller {
  ConnectionId connection = 0;
  std::uint32_t request = 0;
};

struct Refusal {
  v1::ErrorCode code;
  std::string message;
  std::string suggested_name = {};  // NOLINT(readability-redundant-member-init): most refusals leave it out.
};

template <typename T>
using Refusable = tl::expected<T, Refusal>;

/// As the result of a handler, it stands for the reply Ok.
using Handled = Refusable<void>;

template <typename... Args>
tl::unexpected<Refusal> refuse(v1::ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected<Refusal>(Refusal{code, fmt::format(format, std::forward<Args>(args)...)});
}

inline tl::unexpected<Refusal> refuse(v1::ErrorCode code, Error error) {
  return tl::unexpected<Refusal>(Refusal{code, std::move(error.message)});
}

inline tl::unexpected<Refusal> refuse(Refusal refusal) { return tl::unexpected<Refusal>(std::move(refusal)); }

/// Of the key by which a client can send an offer or an order twice.
inline Handled check_key(const std::string& key) {
  if (key.size() > max_key_bytes) return refuse(v1::ERROR_CODE_INVALID, "a key has at most {} bytes", max_key_bytes);
  return {};
}

}  // namespace letterpile::server
