// kb::over, kb::require and kb::discard, the calls that may stand at the start of a kernel. The tool copies them into
// the kernel's prologue, a function that runs once a call, on the host. In a host function they run where they stand.
#pragma once

#include <kernelbind/detail/view.h>

namespace kb::inline KB_BACKEND {

namespace detail {

// What the running prologue has found. When a kb::require fails, the count of those before it tells which it was.
struct prologue_state {
  std::int64_t* range;
  std::int32_t requirements_met;
};
inline thread_local prologue_state current_prologue;

struct requirement_failed {
  const char* text;       // The condition as it was written. Null in a kernel's prologue.
  const char* parameter;  // The first parameter that the condition mentions, or null.
};

// A host function's condition with its text, as KB_REQUIRED makes it.
struct requirement {
  bool holds;
  requirement_failed otherwise;
};

}  // namespace detail

/// Sets the range that the kernel runs over.
template <int N>
void over(const shape<N>& range) {
  for (int axis = 0; axis < N; ++axis) detail::current_prologue.range[axis] = range[axis];
}

template <class... Ints>
  requires(sizeof...(Ints) >= 1 && (std::is_integral_v<Ints> && ...))
void over(Ints... extents) {
  over(shape<sizeof...(Ints)>{{static_cast<std::int64_t>(extents)...}});
}

/// Rejects the call, before anything is written, unless the condition holds.
inline void require(bool condition) {
  if (!condition) throw detail::requirement_failed{};
  ++detail::current_prologue.requirements_met;
}

inline void require(const detail::requirement& condition) {
  if (!condition.holds) throw detail::requirement_failed{condition.otherwise};
}

/// Says that the view's old contents are not needed, so they are not uploaded.
template <class T, int N>
void discard(const view<T, N>& /*output*/) {}

}  // namespace kb::inline KB_BACKEND

// In the body that runs for each index, the tool wraps the calls above in this, so that they compile but do not run.
// Clang does not let device code so much as name a host function.
#if KB_CLANG_CUDA
#define KB_BEFORE_LAUNCH(...) static_cast<void>(0)
#else
#define KB_BEFORE_LAUNCH(...) static_cast<void>(sizeof(decltype(__VA_ARGS__)*))
#endif
