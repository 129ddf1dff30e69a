// C#'s arrays, spans and buffers, all of which are views here, and what its atomic operations need.
#pragma once

#include <kernelbind/detail/view_factory.h>
#include <kernelbind/from_csharp/faults.h>

#include <string.h>

namespace kb::inline KB_BACKEND::cs {

// A view of dense memory, with one extent for each axis.
template <class T, class... Extents>
KB_INLINE view<T, sizeof...(Extents)> view_of(T* data, Extents... extents) {
  return detail::view_factory::dense(data, shape<sizeof...(Extents)>{{static_cast<std::int64_t>(extents)...}});
}

template <class T, int N>
KB_INLINE view<T, N> empty() {
  return detail::view_factory::dense<T, N>(nullptr, {});
}

// CUDA's atomics take unsigned integers of 32 or 64 bits.
template <class T>
using word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

template <class T>
KB_INLINE word<T>* word_at(T& place) {
  return reinterpret_cast<word<T>*>(&place);
}

template <class T>
KB_INLINE word<T> as_word(T value) {
  return __builtin_bit_cast(word<T>, value);
}

// As `word`, but with the sign of T, for the atomics that compare.
template <class T>
using number = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<word<T>>, word<T>>;

template <class T>
KB_INLINE number<T>* number_at(T& place) {
  return reinterpret_cast<number<T>*>(&place);
}

// The bytes of any value, in the words that a shuffle moves.
template <class T>
KB_INLINE unsigned word_of(const T& value, int position) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
  return words[position];
}

template <class T>
KB_INLINE void set_word(T& value, int position, unsigned bits) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof value);
  words[position] = bits;
  memcpy(&value, words, sizeof value);
}

// Keeps a thread's accesses on their side of an atomic operation, as .NET does. On x86 the operation itself is a fence
// for the processor.
KB_INLINE void keep_order() {
#if KB_NVCC && defined(__CUDA_ARCH__)
  __threadfence();
#elif defined(__ATOMIC_SEQ_CST) && !KB_NVCC
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
#endif
}

}  // namespace kb::inline KB_BACKEND::cs
