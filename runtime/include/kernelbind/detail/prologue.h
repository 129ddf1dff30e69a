// The calls that may open a kernel. The tool copies them into a function that runs once, on the host. A host
// function calls them where they stand.
#pragma once

#include <kernelbind/detail/view.h>

namespace kb::inline KB_BACKEND {

namespace detail {

struct prologue_state {
  std::int64_t* range;
  std::int32_t requirements_met;
};
inline thread_local prologue_state current_prologue;

struct requirement_failed {
  const char* text;       // In a host function, or null.
  const char* parameter;  // The first that it mentions, or null.
};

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

// The tool writes this around those calls in the per-index body, where they do not run.
#define KB_BEFORE_LAUNCH(...) static_cast<void>(sizeof(decltype(__VA_ARGS__)*))
