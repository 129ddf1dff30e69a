// Host code and __global__ kernels on the CPU. Only generated code includes this.
#pragma once

#include <kernelbind/backend/cpu/launch.h>
#include <kernelbind/detail/host_entry.h>

#define KB_LAUNCH(...)                                                                                            \
  ::kb::detail::launcher([&](const ::kb::detail::launch_config& kb_config, auto... kb_arguments) {                \
    ::kb::detail::launch_blocks(#__VA_ARGS__, kb_config, [&, kb_arguments...] { __VA_ARGS__(kb_arguments...); }); \
  })
#define KB_DYNAMIC_SHARED (::kb::detail::emulation::dynamic_shared())

namespace kb::inline KB_BACKEND {

namespace detail {

// Up to here, blockIdx.x * blockDim.x + threadIdx.x cannot wrap. A compiler that knows this can vectorise the threads.
constexpr unsigned narrow_grid = 1U << 20;

template <class Body>
struct thread_loop {
  template <bool Narrow>
  static KB_LOOP_INLINE void run(kb_block* block, std::uint32_t first) {
    const kb_grid& grid = *block->grid;
    const Body body = *static_cast<const Body*>(grid.closure);
    const dim3 size(((grid.config.block[0] - 1) & 1023) + 1, grid.config.block[1], grid.config.block[2]);
#if KB_DEBUG
    current_fault = grid.fault;
#endif
    emulation::current_block = block;
    emulation::has_waited = false;
    gridDim = {grid.config.grid[0], grid.config.grid[1], grid.config.grid[2]};
    blockDim = size;
    // A short body takes about as long as the loops over y and z, so the usual launch has a copy without them.
    if (Narrow && first == 0 && size.y == 1 && size.z == 1)
      return run_stretch<Narrow>(*block, block->end, body, size.x, {});
    uint3 start{first & 1023, 0, 0};
    if (first >= size.x) start = {first % size.x & 1023, first / size.x % size.y, first / size.x / size.y};
    run_stretch<Narrow>(*block, first > 0 ? block->index[0] + 1 : block->end, body, size, start);
  }

  template <bool Narrow>
  static KB_LOOP_INLINE void run_stretch(kb_block& block, std::uint32_t end, const Body& body, dim3 size, uint3 start) {
    const std::uint32_t row = block.index[1], plane = block.index[2];
    for (std::uint32_t column = block.index[0]; column < end; ++column) {
      block.index[0] = column;
      blockIdx = {Narrow ? column % narrow_grid : column, row, plane};
      if (!run_block<Narrow>(body, size, start)) return;
    }
  }

  // Returns false if a thread has waited.
  template <bool Narrow>
  static KB_LOOP_INLINE bool run_block(const Body& body, dim3 size, uint3 start) {
    // The counter is the usual `i`, so that the compiler can split the loop at an `if (i < n)`.
    const int origin = Narrow ? static_cast<int>(blockIdx.x * size.x) : 0;
    const int end = origin + static_cast<int>(size.x);
    for (unsigned z = start.z; z < size.z; ++z, start.y = 0) {
      for (unsigned y = start.y; y < size.y; ++y, start.x = 0) {
        for (int i = origin + static_cast<int>(start.x); i < end; ++i) {
          threadIdx = {static_cast<unsigned>(i) - static_cast<unsigned>(origin), y, z};
          body();
          if (emulation::has_waited) return false;
        }
      }
    }
    return true;
  }

  KB_FLATTEN static void baseline(kb_block* block, std::uint32_t first) { run<false>(block, first); }
#if KB_X86_VARIANTS
  KB_FLATTEN __attribute__((target(KB_AVX2))) static void avx2(kb_block* block, std::uint32_t first) {
    run<true>(block, first);
  }
  KB_FLATTEN __attribute__((target(KB_AVX512))) static void avx512(kb_block* block, std::uint32_t first) {
    run<true>(block, first);
  }
#endif
};

template <class Body>
kb_status run_blocks(const char* name, const kb_launch_config& config, const Body& body, kb_fault* fault) {
  using loop = thread_loop<Body>;
  static void* state;
  kb_grid grid{config, {loop::baseline, loop::baseline, loop::baseline}, &body, name, fault, &state};
#if KB_X86_VARIANTS
  if (config.grid[0] <= narrow_grid) {
    grid.entries[KB_ISA_AVX2] = loop::avx2;
    grid.entries[KB_ISA_AVX512] = loop::avx512;
  }
#endif
  const call_scope in_kernel(nullptr);
  return kb_run_grid(&grid);
}

template <class Body>
void launch_blocks(const char* name, const launch_config& config, const Body& body) {
  check(run_blocks(name, config.for_runtime(), body, this_call().fault));
}

// Runs kb::parallel_for as blocks of one thread, each of which takes a stretch of the range.
template <int N, class Body>
void run_indices(const shape<N>& range, const Body& body) {
  const std::int64_t total = range.size();
  const std::int64_t stretch = total < 256 ? 1 : (total + 16383) / 16384 * 16;
  launch_blocks("kb::parallel_for", {kb::blocks(total, stretch), 1, 0, nullptr}, [range, total, stretch, body] {
    const std::int64_t columns = range[N - 1];
    const std::int64_t rows = N > 1 ? range[N > 1 ? N - 2 : 0] : 1;
    const std::int64_t end = std::min(total, (blockIdx.x + std::int64_t{1}) * stretch);
    for (std::int64_t at = blockIdx.x * stretch; at < end;) {
      const std::int64_t row = at / columns;
      const std::int64_t first = at % columns;
      const std::int64_t last = std::min(columns, first + end - at);
      for (std::int64_t column = first; column < last; ++column) body(make_index<N>(row / rows, row % rows, column));
      at += last - first;
    }
  });
}

template <class T>
auto read_bound(const void* from) {
  if constexpr (std::is_pointer_v<T>) {
    return static_cast<T>(static_cast<const kb_operand*>(from)->data);
  } else {
    return read_argument<std::remove_cvref_t<T>>(from);
  }
}

template <auto Kernel, class... Args, std::size_t... K>
kb_status run_bound(const kb_host_call& call, const void* const* arguments, signature<void, Args...>,
                    std::index_sequence<K...>) {
  const auto run = [&](auto... values) {
    return run_blocks(
        call.kernel->name, *static_cast<const kb_launch_config*>(arguments[sizeof...(K)]),
        [values...] { Kernel(values...); }, call.fault);
  };
  return run(read_bound<Args>(arguments[K])...);
}

template <auto Kernel>
kb_status bound_entry(const kb_host_call* call, const void* const* arguments) {
  return [&]<class... Args>(signature<void, Args...> types) {
    return run_bound<Kernel>(*call, arguments, types, std::index_sequence_for<Args...>());
  }(decltype(signature_of(Kernel))());
}

// Runs host code that launches kernels, and turns its failures into a status.
template <class Body>
kb_status run_on_device(const kb_host_call* call, Body body) {
  return guarded(call, body);
}

constexpr kb_cpu_code code_with(kb_host_entry entry) { return {nullptr, {}, {}, entry}; }

template <auto Function, class Read>
kb_status host_entry(const kb_host_call* call, const void* const* arguments) {
  return run_on_device(call, [&] { decltype(signature_of(Function))::template call<Read>(Function, arguments); });
}

}  // namespace detail

namespace abi {

template <auto Kernel>
constexpr kb_cpu_code bound_code() {
  return detail::code_with(detail::bound_entry<Kernel>);
}

template <auto Function>
constexpr kb_cpu_code host_code() {
  return detail::code_with(detail::host_entry<Function, detail::as_placed>);
}

template <auto Function>
constexpr kb_cpu_code hand_written_code() {
  return detail::code_with(detail::host_entry<Function, detail::as_given>);
}

// The body of a kb_constant_writer.
template <class T>
const char* write_constant(T& variable, const void* bytes, std::int64_t count) {
  std::memcpy(const_cast<void*>(static_cast<const volatile void*>(&variable)), bytes, static_cast<std::size_t>(count));
  return nullptr;
}

}  // namespace abi

}  // namespace kb::inline KB_BACKEND
