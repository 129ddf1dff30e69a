// Barriers and warp operations for threads that run as the lanes of one vector. They are written for one thread, like
// any kernel code. What they do to the warp's state is the same in all lanes, and so happens once.
#pragma once

#include <kernelbind/abi.h>
#include <kernelbind/detail/lanes.h>

#include <cstdio>

namespace kb::inline KB_BACKEND::detail::emulation {

struct wait_site {
  const char* file;
  int line;
};

// What a warp has done since its last barrier.
struct warp_state {
  unsigned live;        // The lanes that had not returned by then.
  unsigned last_votes;  // That barrier's result.
  int next = 0;         // Where the lanes that have come to the next one will go on.
  unsigned arrived = 0;
  unsigned votes = 0;
  wait_site barrier{};
  // The lanes that a warp operation named, and that were elsewhere. As on a GPU, that is fine if they only return.
  unsigned absent = 0;
  wait_site missed{};
};

[[maybe_unused]] static thread_local kb_block* current_block;
[[maybe_unused]] static thread_local warp_state* current_warp;

// Fails the launch for threads that wait in different places, with the message that the runtime's fibers give.
[[noreturn, gnu::cold]] static inline void diverged(const char* what, wait_site here, wait_site elsewhere) {
  static thread_local char why[512];
  std::snprintf(why, sizeof why, "the %s is divergent: other threads wait at %s:%d", what, elsewhere.file,
                elsewhere.line);
  kb_block_fail(current_block, why, here.file, here.line);
  __builtin_unreachable();
}

[[noreturn, gnu::cold]] static inline void left_own_mask(wait_site here) {
  kb_block_fail(current_block, "a thread is not in the mask of its own warp operation", here.file, here.line);
  __builtin_unreachable();
}

static inline unsigned barrier_in_lanes(bool vote, wait_site here) {
  kb_lanes_in_step();
  warp_state& warp = *current_warp;
  if (warp.arrived != 0) diverged("barrier", here, warp.barrier);
  warp.arrived = kb_lanes_ballot(true);
  warp.votes = static_cast<unsigned>(__builtin_popcount(kb_lanes_ballot(vote)));
  warp.barrier = here;
  kb_lanes_pause(&warp.next, here.line);
  return warp.last_votes;
}

// Starts a warp operation, and gives the lanes that take part with this one.
static inline unsigned meet_lanes(unsigned mask, wait_site here) {
  kb_lanes_meet();
  warp_state& warp = *current_warp;
  const unsigned present = kb_lanes_ballot(true);
  if (kb_lanes_ballot((~mask >> (kb_lanes_lane() & 31) & 1) != 0) != 0) left_own_mask(here);
  if ((present & warp.absent) != 0) diverged("warp operation", warp.missed, here);
  if (const unsigned absent = kb_lanes_any_bits(mask & warp.live & ~present)) {
    warp.absent |= absent;
    warp.missed = here;
  }
  return mask & present;
}

// The operations of kb_block_warp.
template <int Operation, class Word>
static inline std::uint64_t exchange_in_lanes(Word value, unsigned mask, unsigned source, wait_site here) {
  const unsigned lanes = meet_lanes(mask, here);
  const auto value_of = [value](unsigned lane) {
    Word other = kb_lanes_permute(static_cast<unsigned>(value), lane);
    if constexpr (sizeof(Word) > 4) other |= Word{kb_lanes_permute(static_cast<unsigned>(value >> 32), lane)} << 32;
    return other;
  };
  if constexpr (Operation == KB_WARP_BALLOT) {
    return kb_lanes_ballot(value != 0) & lanes;
  } else if constexpr (Operation == KB_WARP_SHUFFLE) {
    const Word other = value_of(source % 32);
    return (~mask >> source % 32 & 1) == 0 ? other : 0;
  } else {
    unsigned alike = 0;
    for (unsigned lane = 0; lane < 32; ++lane) alike |= static_cast<unsigned>(value_of(lane) == value) << lane;
    return std::uint64_t{lanes} << 32 | (alike & lanes);
  }
}

}  // namespace kb::inline KB_BACKEND::detail::emulation
