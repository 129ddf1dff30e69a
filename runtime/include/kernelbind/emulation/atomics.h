// CUDA's atomic functions and fences. As on the GPU, an atomic orders nothing but itself, and returns the old value.
#pragma once

#include <kernelbind/detail/lanes.h>
#include <kernelbind/emulation/halves.h>
#include <kernelbind/emulation/scalar.h>

// <atomic> takes longer to parse than all of the vocabulary, so it serves only where there are no built-ins.
#ifndef __ATOMIC_RELAXED
#include <atomic>
#endif

namespace kb::inline KB_BACKEND::detail::emulation {

#ifdef __ATOMIC_RELAXED
// The part of std::atomic_ref that is used below.
template <class T>
struct atomic_cell {
  T* address;

  T load() const {
    T value;
    __atomic_load(address, &value, __ATOMIC_RELAXED);
    return value;
  }
  T exchange(T value) const {
    T old;
    __atomic_exchange(address, &value, &old, __ATOMIC_RELAXED);
    return old;
  }
  bool compare_exchange_strong(T& expected, T value) const {
    return __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  }
  T fetch_add(T value) const { return __atomic_fetch_add(address, value, __ATOMIC_RELAXED); }
  T fetch_sub(T value) const { return __atomic_fetch_sub(address, value, __ATOMIC_RELAXED); }
  T fetch_and(T value) const { return __atomic_fetch_and(address, value, __ATOMIC_RELAXED); }
  T fetch_or(T value) const { return __atomic_fetch_or(address, value, __ATOMIC_RELAXED); }
  T fetch_xor(T value) const { return __atomic_fetch_xor(address, value, __ATOMIC_RELAXED); }
};

template <class T>
inline atomic_cell<T> atomically(T* address) {
  return {address};
}
inline void fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void compiler_fence() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
#else
template <class T>
inline std::atomic_ref<T> atomically(T* address) {
  return std::atomic_ref<T>(*address);
}
inline void fence() { std::atomic_thread_fence(std::memory_order_seq_cst); }
inline void compiler_fence() { std::atomic_signal_fence(std::memory_order_seq_cst); }
#endif

// Replaces a value with next(value) atomically, and returns the old one. The exchange compares bits, so a NaN cannot
// make this loop for ever. Lanes call it in turn, because together all but one would fail in each round.
template <class T, class Function>
KB_LANE_BY_LANE inline T update(T* address, Function next) {
  T old = atomically(address).load();
  while (!atomically(address).compare_exchange_strong(old, next(old))) {
  }
  return old;
}

// atomicMax if Greater, and otherwise atomicMin. Most values change nothing, and not writing for those lets the cores
// share the cache line.
template <bool Greater, class T>
KB_LANE_BY_LANE inline T keep_extreme(T* address, T value) {
  T old = atomically(address).load();
  while ((Greater ? value > old : value < old) && !atomically(address).compare_exchange_strong(old, value)) {
  }
  return old;
}

template <class T>
inline T compare_and_swap(T* address, T expected, T value) {
  atomically(address).compare_exchange_strong(expected, value);
  return expected;
}

template <class T>
inline T add(T* address, T value) {
  if constexpr (std::is_integral_v<T> || (KB_LANES && std::is_floating_point_v<T>)) {
    return atomically(address).fetch_add(value);
  } else {
    return update(address, [value](T old) { return old + value; });
  }
}

inline unsigned count_up(unsigned* address, unsigned limit) {
  return update(address, [limit](unsigned old) { return old >= limit ? 0 : old + 1; });
}

inline unsigned count_down(unsigned* address, unsigned limit) {
  return update(address, [limit](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}

}  // namespace kb::inline KB_BACKEND::detail::emulation

// The atomics are overloads and not templates, so that they rank against a user's own overloads as CUDA's do.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define KB_ATOMIC(name, T, call) \
  KB_DEVICE_ONLY inline T name(T* address, T value) { return kb::detail::emulation::call; }
#define KB_ATOMIC_CAS(name, T)                                                \
  KB_DEVICE_ONLY inline T name(T* address, T expected, T value) {             \
    return kb::detail::emulation::compare_and_swap(address, expected, value); \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define KB_ATOMIC_ADD_EXCHANGE(scope, T)              \
  KB_ATOMIC(atomicAdd##scope, T, add(address, value)) \
  KB_ATOMIC(atomicExch##scope, T, atomically(address).exchange(value))

#define KB_ATOMIC_ORDER_AND_BITS(scope, T)                             \
  KB_ATOMIC(atomicMin##scope, T, keep_extreme<false>(address, value))  \
  KB_ATOMIC(atomicMax##scope, T, keep_extreme<true>(address, value))   \
  KB_ATOMIC(atomicAnd##scope, T, atomically(address).fetch_and(value)) \
  KB_ATOMIC(atomicOr##scope, T, atomically(address).fetch_or(value))   \
  KB_ATOMIC(atomicXor##scope, T, atomically(address).fetch_xor(value))

#define KB_ATOMIC_INTEGER(scope, T)  \
  KB_ATOMIC_ADD_EXCHANGE(scope, T)   \
  KB_ATOMIC_ORDER_AND_BITS(scope, T) \
  KB_ATOMIC_CAS(atomicCAS##scope, T)

// The CPU has one scope, so the _block and _system forms are the same functions.
#define KB_ATOMICS(scope)                                                     \
  KB_ATOMIC_INTEGER(scope, int)                                               \
  KB_ATOMIC_INTEGER(scope, unsigned)                                          \
  KB_ATOMIC_INTEGER(scope, unsigned long long)                                \
  KB_ATOMIC_ORDER_AND_BITS(scope, long long)                                  \
  KB_ATOMIC_ADD_EXCHANGE(scope, float)                                        \
  KB_ATOMIC(atomicAdd##scope, double, add(address, value))                    \
  KB_ATOMIC(atomicSub##scope, int, atomically(address).fetch_sub(value))      \
  KB_ATOMIC(atomicSub##scope, unsigned, atomically(address).fetch_sub(value)) \
  KB_ATOMIC(atomicInc##scope, unsigned, count_up(address, value))             \
  KB_ATOMIC(atomicDec##scope, unsigned, count_down(address, value))           \
  KB_DEVICE_ONLY inline void __threadfence##scope() { kb::detail::emulation::fence(); }

KB_ATOMICS()
KB_ATOMICS(_block)
KB_ATOMICS(_system)
KB_ATOMIC(atomicAdd, __half, add(address, value))
KB_ATOMIC(atomicAdd, __half2, add(address, value))
KB_ATOMIC(atomicAdd, __nv_bfloat16, add(address, value))
KB_ATOMIC(atomicAdd, __nv_bfloat162, add(address, value))
KB_ATOMIC_CAS(atomicCAS, unsigned short)

#undef KB_ATOMICS
#undef KB_ATOMIC_INTEGER
#undef KB_ATOMIC_ORDER_AND_BITS
#undef KB_ATOMIC_ADD_EXCHANGE
#undef KB_ATOMIC_CAS
#undef KB_ATOMIC
