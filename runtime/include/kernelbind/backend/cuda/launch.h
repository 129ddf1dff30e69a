// The __global__ functions around a kernel. The runtime picks one and launches it. Only generated code includes this.
#pragma once

#include <cuda_runtime.h>

#include <kernelbind/backend/cuda/packs.h>
#include <kernelbind/backend/cuda/reduction.h>

// A missed annotation is a mere warning that compiles the kernel to nothing.
#pragma nv_diag_error 20011, 20013, 20014, 20015
// Unused variables; offsetof with base classes; annotations on defaulted functions, or none on explicit instantiations;
// host code that reads or names a device table. A constant table keeps its values on the host too.
#pragma nv_diag_suppress 177, 550, 1427, 20012, 20037, 20091, 20094

// The tool writes this around the uses of constants that cannot be declared __device__, such as static members.
// Clang gives the device its own copy of those unasked.
#if defined(__CUDA_ARCH__) && !KB_CLANG_CUDA
#define KB_CONSTANT(...) (*::kb::detail::constant_address<__VA_ARGS__>())
#else
#define KB_CONSTANT(...) (__VA_ARGS__)
#endif

// Marks a function that initialises a kb_cuda_code. Clang would copy one with a constant value to the device, where the
// host functions that it points to do not exist.
#if KB_CLANG_CUDA && defined(__CUDA_ARCH__)
#define KB_CODE_MAKER inline
#else
#define KB_CODE_MAKER constexpr
#endif

namespace kb::inline KB_BACKEND {

namespace detail {

template <class T>
struct held {
  T value;
};

template <class T>
constexpr held<T> hold(const T& constant) {
  if constexpr (std::is_array_v<T>) {
    return __builtin_bit_cast(held<T>, constant);
  } else {
    return {constant};
  }
}

// Returns the device's copy of a constant. All uses share it, so that pointers into it can be compared.
template <auto& Constant>
__device__ auto* device_twin() {
  static constexpr auto twin = hold(Constant);
  return &twin.value;
}

template <auto& Constant>
constexpr std::remove_reference_t<decltype(Constant)>* constant_address() {
#ifdef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated()) return device_twin<Constant>();
#endif
  return &Constant;
}

// This thread's place in the launch. A launch is under 2^31 indices along each axis.
template <int N>
struct thread_place {
  unsigned plane = N > 2 ? blockIdx.z* blockDim.z + threadIdx.z : 0;
  unsigned row = N > 1 ? blockIdx.y* blockDim.y + threadIdx.y : 0;
  unsigned column = blockIdx.x * blockDim.x + threadIdx.x;

  __device__ thread_place() {}

  __device__ __forceinline__ bool inside(const kb_launch& launch) const {
    return column < static_cast<unsigned>(launch.count[2]) && (N < 2 || row < static_cast<unsigned>(launch.count[1])) &&
           (N < 3 || plane < static_cast<unsigned>(launch.count[0]));
  }
};

template <class Kernel, int N, bool Narrow, class... Args>
__global__ void each_index(const kb_launch launch, const typename argument<Args>::wire... wires) {
  const thread_place<N> place;
  if (!place.inside(launch)) return;
  use_fault_record(launch);
  Kernel::kb_body(
      make_index<N>(bounded<Narrow>(launch.origin[0] + place.plane), bounded<Narrow>(launch.origin[1] + place.row),
                    bounded<Narrow>(launch.origin[2] + place.column)),
      argument<Args>::template read<Narrow>(wires)...);
}

template <class Kernel, int N, int Lanes, std::uint64_t Loads, std::uint64_t Stores, class... Args>
__global__ void each_pack(const kb_launch launch, const typename argument<Args>::wire... wires) {
  const thread_place<N> place;
  if (!place.inside(launch)) return;
  use_fault_record(launch);
  run_pack<Kernel, N, Lanes, Loads, Stores>(
      std::index_sequence_for<Args...>(), launch.origin[0] + place.plane, launch.origin[1] + place.row,
      launch.origin[2] + std::int64_t{place.column} * Lanes, argument<Args>::template read<false>(wires)...);
}

// Runs a row and those below it, and stores what they wrote only after the last.
template <class Kernel, int N, int Rows, std::uint64_t Loads, std::uint64_t Stores, class... Args, std::size_t... K>
__device__ __forceinline__ void run_stack(std::index_sequence<K...> positions, std::int64_t plane, std::int64_t row,
                                          std::int64_t column, const Args&... args) {
  const index<N> i = make_index<N>(plane, row, column);
  [&](auto&&... packs) {
    Kernel::kb_body(i, packs.lane(0)...);
    if constexpr (Rows > 1) run_stack<Kernel, N, Rows - 1, Loads, Stores>(positions, plane, row + 1, column, args...);
    (packs.store(), ...);
  }(pack<Args, 1, (Loads >> K & 1) != 0, (Stores >> K & 1) != 0>(args, i)...);
}

template <class Kernel, int N, int Rows, std::uint64_t Loads, std::uint64_t Stores, class... Args>
__global__ void each_stack(const kb_launch launch, const typename argument<Args>::wire... wires) {
  const thread_place<N> place;
  if (!place.inside(launch)) return;
  use_fault_record(launch);
  run_stack<Kernel, N, Rows, Loads, Stores>(
      std::index_sequence_for<Args...>(), bounded<true>(launch.origin[0] + place.plane),
      bounded<true>(launch.origin[1] + std::int64_t{place.row} * Rows), bounded<true>(launch.origin[2] + place.column),
      argument<Args>::template read<true>(wires)...);
}

// Returns the error's text, or null for success.
inline const char* take_error(cudaError_t error) {
  if (error == cudaSuccess) return nullptr;
  static_cast<void>(cudaGetLastError());  // Each library keeps its own, and it is reported here.
  return cudaGetErrorString(error);
}

// The body of a kb_cuda_code::resolve. `entry` is null for a variant that the kernel lacks.
inline const char* find_function([[maybe_unused]] std::int32_t variant, const void* entry, void** function) {
#if KB_CLANG_CUDA
  *function = variant == KB_CUDA_LIBRARY ? &kb_built_in::this_library : const_cast<void*>(entry);
  return kb_built_in::api() ? nullptr : host_api::old_runtime;
#else
  cudaFunction_t found = nullptr;
  const cudaError_t error = entry ? cudaGetFuncBySymbol(&found, entry) : cudaSuccess;
  *function = found;
  return take_error(error);
#endif
}

template <class Kernel, int N, class Positions, class... Args>
struct cuda_launcher {
  // Each kernel has the plain variant, and those up to Best that suit it.
  template <int Best, int Lanes, std::uint64_t Loads, std::uint64_t Stores>
  static const char* resolve(std::int32_t variant, void** function) {
    const void* entry = nullptr;
    if (variant == KB_CUDA_PLAIN) entry = reinterpret_cast<const void*>(&each_index<Kernel, N, false, Args...>);
    if constexpr (Best != KB_CUDA_PACKED && !KB_DEBUG) {
      if (variant == KB_CUDA_NARROW) entry = reinterpret_cast<const void*>(&each_index<Kernel, N, true, Args...>);
    }
    if constexpr (Best == KB_CUDA_PACKED && !KB_DEBUG) {
      if (variant == Best) entry = reinterpret_cast<const void*>(&each_pack<Kernel, N, Lanes, Loads, Stores, Args...>);
    }
    if constexpr (Best == KB_CUDA_STACKED && !KB_DEBUG) {
      if (variant == Best) entry = reinterpret_cast<const void*>(&each_stack<Kernel, N, Lanes, Loads, Stores, Args...>);
    }
    return find_function(variant, entry, function);
  }
};

template <class Kernel, int N, class Positions, class... Args>
  requires((is_reducer<Args> || is_bins<Args>) || ...)
struct cuda_launcher<Kernel, N, Positions, Args...> {
  template <int Best, int Lanes, std::uint64_t Loads, std::uint64_t Stores>
  static const char* resolve(std::int32_t variant, void** function) {
    const void* entry = nullptr;
    if (variant == KB_CUDA_PLAIN) entry = reinterpret_cast<const void*>(&each_reducing<Kernel, N, 0, 0, 0, Args...>);
    if constexpr (Best == KB_CUDA_PACKED && !KB_DEBUG) {
      if (variant == Best)
        entry = reinterpret_cast<const void*>(&each_reducing<Kernel, N, Lanes, Loads, Stores, Args...>);
    }
    return find_function(variant, entry, function);
  }
};

}  // namespace detail

namespace abi {

template <class Kernel>
using cuda_launcher = typename detail::launcher_of<detail::cuda_launcher, Kernel>::type;

// A kernel that runs an index a thread, with 32-bit index arithmetic where the call allows.
template <class Kernel>
KB_CODE_MAKER kb_cuda_code cuda_code() {
  return {cuda_launcher<Kernel>::template resolve<KB_CUDA_NARROW, 0, 0, 0>, 0, nullptr};
}

// An element-wise kernel that can run Lanes indices a thread. Bit k of Loads and Stores is for parameter k.
template <class Kernel, int Lanes, std::uint64_t Loads, std::uint64_t Stores>
KB_CODE_MAKER kb_cuda_code packed_cuda_code() {
  return {cuda_launcher<Kernel>::template resolve<KB_CUDA_PACKED, Lanes, Loads, Stores>, Lanes, nullptr};
}

// A kernel that only reads its views that are not element-wise, and can run Lanes rows a thread.
template <class Kernel, int Lanes, std::uint64_t Loads, std::uint64_t Stores>
KB_CODE_MAKER kb_cuda_code stacked_cuda_code() {
  return {cuda_launcher<Kernel>::template resolve<KB_CUDA_STACKED, Lanes, Loads, Stores>, Lanes, nullptr};
}

}  // namespace abi

}  // namespace kb::inline KB_BACKEND
