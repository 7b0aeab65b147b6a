// What a thread asks of Linux's scheduler. A request that is refused changes nothing but latency, so none is reported.
#pragma once

namespace letterpile {

/// From this niceness on, a thread does background work, such as a long search.
inline constexpr int background_niceness = 10;

/// Adds to the calling thread's niceness. A background thread also keeps off one processor, where there are several:
/// niceness shares a processor out, but a thread that wakes may still wait for the end of a nicer one's turn.
void lower_priority(int niceness);

/// Asks for short turns that come promptly, for the calling thread and those that it starts. It gains no processor time
/// by that. Linux heeds it from version 6.12.
void prefer_short_turns();

}  // namespace letterpile
