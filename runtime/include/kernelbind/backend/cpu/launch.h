// An index kernel's entry points on the CPU. Only generated code includes this.
#pragma once

// First, because it declares <cmath>'s vector forms.
#include <kernelbind/backend/cpu/simd_math.h>

#if KB_LANES
#include <kernelbind/backend/cpu/index_lanes.h>
#else
#include <kernelbind/backend/cpu/index_loops.h>
#endif

namespace kb::inline KB_BACKEND {

namespace detail {

template <class Kernel, int N, class Positions, class... Args>
struct cpu_launcher;

template <class Kernel, int N, std::size_t... K, class... Args>
struct cpu_launcher<Kernel, N, std::index_sequence<K...>, Args...> {
  static std::int32_t prologue(const void* const* arguments, std::int64_t* range, [[maybe_unused]] kb_fault* fault) {
#if KB_CHECKS
    current_fault = fault;
#endif
    current_prologue = {range, 0};
    try {
      const index<N> i = make_index<N>(0, 0, 0);
      Kernel::kb_prologue(i, per_lane<Args>(arguments[K], 1).at(0, i)...);
    } catch (const requirement_failed&) {
      return current_prologue.requirements_met;
    }
    return -1;
  }

  template <bool Lanes, bool AliasedLanes>
  static constexpr kb_cpu_code code() {
    kb_prologue opening = nullptr;
    if constexpr (requires { &Kernel::kb_prologue; }) opening = prologue;
    return index_loops<Kernel, N, std::index_sequence<K...>, Args...>::template code<Lanes, AliasedLanes>(opening);
  }
};

}  // namespace detail

namespace abi {

// What the tool proved about running neighbouring indices as the lanes of one vector. Only the system's compiler needs
// the proof, because it may reorder the accesses of one index.
enum class lanes { unproven, safe_unless_aliased, safe };

template <class Kernel, lanes Lanes>
constexpr kb_cpu_code cpu_code() {
  using launcher = typename detail::launcher_of<detail::cpu_launcher, Kernel>::type;
  return launcher::template code<Lanes != lanes::unproven && !KB_DEBUG, Lanes == lanes::safe && !KB_DEBUG>();
}

}  // namespace abi

}  // namespace kb::inline KB_BACKEND
