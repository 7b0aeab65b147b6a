// The generated messages, and the constants that go with them.
#pragma once

#include <cstdint>

#include "letterpile/v1/envelope.pb.h"

namespace letterpile {

inline constexpr std::uint32_t protocol_version = 1;

/// What YourTurn says of a clock in an untimed match.
inline constexpr std::uint32_t untimed_ms = 2147483647;

}  // namespace letterpile
