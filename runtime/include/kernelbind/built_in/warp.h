// CUDA's warp votes, shuffles, matches and reductions.
#pragma once

#include <kernelbind/built_in/maths.h>
#include <kernelbind/built_in/ptx.h>
#include <kernelbind/emulation/operands.h>

KB_INTRINSIC void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }
KB_INTRINSIC unsigned __activemask() { return __nvvm_activemask(); }
KB_INTRINSIC unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }
KB_INTRINSIC int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
KB_INTRINSIC int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
KB_INTRINSIC int __uni_sync(unsigned mask, int predicate) { return __nvvm_vote_uni_sync(mask, predicate); }

namespace kb::inline KB_BACKEND::detail::gpu {

using emulation::shuffle_kind;

// Moves a value of any size, 32 bits at a time.
template <class T>
KB_INTRINSIC T shuffle(shuffle_kind kind, unsigned mask, T value, int operand, int width) {
  // shfl.sync's last operand: the bits of a lane that number its segment, and the lane at which a segment ends.
  const int limits = (32 - width) << 8 | (kind == shuffle_kind::up ? 0 : 31);
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
  for (int& bits : words) {
    bits = kind == shuffle_kind::direct ? __nvvm_shfl_sync_idx_i32(mask, bits, operand, limits)
           : kind == shuffle_kind::up   ? __nvvm_shfl_sync_up_i32(mask, bits, operand, limits)
           : kind == shuffle_kind::down ? __nvvm_shfl_sync_down_i32(mask, bits, operand, limits)
                                        : __nvvm_shfl_sync_bfly_i32(mask, bits, operand, limits);
  }
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
  return value;
}

// The lanes of a mask that have not returned.
KB_INTRINSIC unsigned lanes_in(unsigned mask) { return __ballot_sync(mask, true) & mask; }

// Calls visit(lane, that lane's value) for each lane of the mask. Older GPUs match and reduce this way.
template <class T, class Visit>
KB_INTRINSIC void each_lane(unsigned mask, T value, Visit visit) {
  for (unsigned rest = lanes_in(mask); rest != 0; rest &= rest - 1) {
    const int lane = __builtin_ctz(rest);
    visit(lane, shuffle(shuffle_kind::direct, mask, value, lane, 32));
  }
}

// Runs an instruction in which the lanes of a mask take part.
template <text Name, class T>
KB_INTRINSIC unsigned across_lanes(unsigned mask, T value) {
  unsigned result;
  asm volatile((text(Name, " %0, %1, %2;")) : "=r"(result) : (input<T>)(value), "r"(mask));
  return result;
}

template <class Bits>
KB_INTRINSIC unsigned match_any(unsigned mask, Bits bits) {
  if (targets<70>()) return across_lanes<text("match.any.sync", sizeof bits == 4 ? ".b32" : ".b64")>(mask, bits);
  unsigned alike = 0;
  each_lane(mask, bits, [&](int lane, Bits other) { alike |= static_cast<unsigned>(other == bits) << lane; });
  return alike;
}

template <class Bits>
KB_INTRINSIC unsigned match_all(unsigned mask, Bits bits) {
  if (targets<70>()) return across_lanes<text("match.all.sync", sizeof bits == 4 ? ".b32" : ".b64")>(mask, bits);
  const unsigned lanes = lanes_in(mask);
  return match_any(mask, bits) == lanes ? lanes : 0;
}

}  // namespace kb::inline KB_BACKEND::detail::gpu

#define KB_SHUFFLE(name, kind, T, Operand)                                                                       \
  KB_INTRINSIC T name(unsigned mask, T value, Operand operand, int width = 32) {                                 \
    return kb::detail::gpu::shuffle(kb::detail::gpu::shuffle_kind::kind, mask, value, static_cast<int>(operand), \
                                    width);                                                                      \
  }
#define KB_SHUFFLES_AND_MATCHES(T)                                                            \
  KB_EACH_SHUFFLE(KB_SHUFFLE, T)                                                              \
  KB_INTRINSIC unsigned __match_any_sync(unsigned mask, T value) {                            \
    return kb::detail::gpu::match_any(mask, kb::detail::gpu::to_word(value));                 \
  }                                                                                           \
  KB_INTRINSIC unsigned __match_all_sync(unsigned mask, T value, int* all_match) {            \
    const unsigned lanes = kb::detail::gpu::match_all(mask, kb::detail::gpu::to_word(value)); \
    *all_match = lanes != 0;                                                                  \
    return lanes;                                                                             \
  }
KB_EACH_WARP_NUMBER(KB_SHUFFLES_AND_MATCHES)
#undef KB_SHUFFLES_AND_MATCHES

#define KB_REDUCTION(name, T, type, identity, combined)                                            \
  KB_INTRINSIC T __reduce_##name##_sync(unsigned mask, T value) {                                  \
    using namespace kb::detail::gpu;                                                               \
    if (targets<80>()) return static_cast<T>(across_lanes<"redux.sync." #name type>(mask, value)); \
    T a = identity;                                                                                \
    each_lane(mask, value, [&](int /*lane*/, T b) { a = combined; });                              \
    return a;                                                                                      \
  }
KB_REDUCTION(add, int, ".s32", 0, static_cast<int>(0U + a + b))
KB_REDUCTION(min, int, ".s32", value, b < a ? b : a)
KB_REDUCTION(max, int, ".s32", value, b > a ? b : a)
KB_REDUCTION(add, unsigned, ".u32", 0, a + b)
KB_REDUCTION(min, unsigned, ".u32", value, b < a ? b : a)
KB_REDUCTION(max, unsigned, ".u32", value, b > a ? b : a)
KB_REDUCTION(and, unsigned, ".b32", value, a& b)
KB_REDUCTION(or, unsigned, ".b32", 0, a | b)
KB_REDUCTION(xor, unsigned, ".b32", 0, a ^ b)
#undef KB_REDUCTION
