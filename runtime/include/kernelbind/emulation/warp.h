// CUDA's warp votes, shuffles and matches on the CPU. Each waits for the lanes in its mask.
#pragma once

#include <kernelbind/emulation/block_level.h>
#include <kernelbind/emulation/halves.h>
#include <kernelbind/emulation/operands.h>

#include <cstdint>
#include <cstring>

namespace kb::inline KB_BACKEND::detail::emulation {

[[maybe_unused]] static inline std::uint64_t exchange(const kb_warp_request& request) {
  return suspend([&](kb_block* block, unsigned thread) { return kb_block_warp(block, thread, &request); });
}

[[maybe_unused]] static inline unsigned ballot(unsigned mask, bool vote, const char* file, int line) {
  return static_cast<unsigned>(exchange({vote, mask, KB_WARP_BALLOT, 0, line, file}));
}

// The lane that this one reads in a shuffle. As in PTX's shfl.sync, only five bits of the operand count, and a lane
// with no source reads itself.
[[maybe_unused]] static inline unsigned source_lane(shuffle_kind kind, unsigned operand, int width) {
  const unsigned lane = thread_rank() % 32;
  const unsigned segment = static_cast<unsigned>(32 - width) % 32;
  const unsigned first = lane & segment;
  const unsigned last = first | (31 & ~segment);
  operand %= 32;
  if (kind == shuffle_kind::direct) return first | (operand & ~segment);
  if (kind == shuffle_kind::up) return lane >= first + operand ? lane - operand : lane;
  const unsigned source = kind == shuffle_kind::down ? lane + operand : lane ^ operand;
  return source <= last ? source : lane;
}

template <class T>
static inline T shuffle(shuffle_kind kind, unsigned mask, T value, unsigned operand, int width, const char* file,
                        int line) {
  std::uint64_t words[(sizeof(T) + 7) / 8] = {};
  std::memcpy(words, &value, sizeof value);
  const unsigned source = source_lane(kind, operand, width);
  for (std::uint64_t& word : words) word = exchange({word, mask, KB_WARP_SHUFFLE, source, line, file});
  std::memcpy(static_cast<void*>(&value), words, sizeof value);
  return value;
}

// Returns two masks: in the low half the lanes whose value has the same bits, and in the high half all that took part.
template <class T>
static inline std::uint64_t match(unsigned mask, T value, const char* file, int line) {
  std::uint64_t word = 0;
  std::memcpy(&word, &value, sizeof value);
  return exchange({word, mask, KB_WARP_MATCH, 0, line, file});
}

}  // namespace kb::inline KB_BACKEND::detail::emulation

#define KB_WARP_FUNCTION [[maybe_unused]] KB_WAITS static inline

KB_WARP_FUNCTION void __syncwarp(unsigned mask = 0xffffffff, KB_CALL_SITE) {
  kb::detail::emulation::ballot(mask, false, file, line);
}
KB_WARP_FUNCTION unsigned __ballot_sync(unsigned mask, int predicate, KB_CALL_SITE) {
  return kb::detail::emulation::ballot(mask, predicate != 0, file, line);
}
KB_WARP_FUNCTION int __all_sync(unsigned mask, int predicate, KB_CALL_SITE) {
  return kb::detail::emulation::ballot(mask, predicate == 0, file, line) == 0;
}
KB_WARP_FUNCTION int __any_sync(unsigned mask, int predicate, KB_CALL_SITE) {
  return kb::detail::emulation::ballot(mask, predicate != 0, file, line) != 0;
}
KB_WARP_FUNCTION int __uni_sync(unsigned mask, int predicate, KB_CALL_SITE) {
  const std::uint64_t lanes = kb::detail::emulation::match(mask, predicate != 0, file, line);
  return static_cast<unsigned>(lanes) == lanes >> 32;
}

#define KB_SHUFFLE(name, kind, T, Operand)                                                         \
  KB_WARP_FUNCTION T name(unsigned mask, T value, Operand operand, int width = 32, KB_CALL_SITE) { \
    return kb::detail::emulation::shuffle(kb::detail::emulation::shuffle_kind::kind, mask, value,  \
                                          static_cast<unsigned>(operand), width, file, line);      \
  }
#define KB_SHUFFLES_AND_MATCHES(T)                                                                   \
  KB_EACH_SHUFFLE(KB_SHUFFLE, T)                                                                     \
  KB_WARP_FUNCTION unsigned __match_any_sync(unsigned mask, T value, KB_CALL_SITE) {                 \
    return static_cast<unsigned>(kb::detail::emulation::match(mask, value, file, line));             \
  }                                                                                                  \
  KB_WARP_FUNCTION unsigned __match_all_sync(unsigned mask, T value, int* all_match, KB_CALL_SITE) { \
    const std::uint64_t lanes = kb::detail::emulation::match(mask, value, file, line);               \
    *all_match = static_cast<unsigned>(lanes) == lanes >> 32;                                        \
    return *all_match ? static_cast<unsigned>(lanes) : 0;                                            \
  }

KB_EACH_WARP_NUMBER(KB_SHUFFLES_AND_MATCHES)
KB_EACH_SHUFFLE(KB_SHUFFLE, __half)
KB_EACH_SHUFFLE(KB_SHUFFLE, __half2)
KB_EACH_SHUFFLE(KB_SHUFFLE, __nv_bfloat16)
KB_EACH_SHUFFLE(KB_SHUFFLE, __nv_bfloat162)

#undef KB_SHUFFLES_AND_MATCHES
#undef KB_SHUFFLE
#undef KB_WARP_FUNCTION
