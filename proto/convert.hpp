// Between the protocol's messages and the game's values. Whatever comes from a message is checked.
#pragma once

#include <optional>
#include <string>

#include "game/deal.hpp"
#include "game/deal_spec.hpp"
#include "letterpile/v1/match.pb.h"
#include "proto/time_control.hpp"

namespace letterpile {

v1::Seat to_proto(std::optional<Seat> seat);
std::optional<Seat> from_proto(v1::Seat seat);

v1::Word to_proto(const Word& word);
Word from_proto(const v1::Word& word);

/// With all of its words.
v1::Deal to_proto(const Deal& deal);
/// From the words that the message holds.
Result<Deal> from_proto(const v1::Deal& deal);

v1::DealSpec to_proto(const DealSpec& spec, const std::string& dictionary);
Result<DealSpec> from_proto(const v1::DealSpec& spec);

v1::TimeControl to_proto(const TimeControl& control);
Result<TimeControl> from_proto(const v1::TimeControl& control);

/// The word for a reason in output lines: `finished`, `resigned`, `timeout`, `abandoned`, `forfeited` or `aborted`.
std::string reason_name(v1::EndReason reason);

}  // namespace letterpile
