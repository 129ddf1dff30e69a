// A kernel with reducers or bins, on a GPU. One launch does it all: the last block to finish combines the results.
// The order of the operations depends on the grid alone, which the runtime chooses from the call alone.
#pragma once

#include <kernelbind/backend/cuda/packs.h>

namespace kb::inline KB_BACKEND::detail {

// Applies `move` to each word of a wide value.
template <class Wide, class Move>
__device__ __forceinline__ Wide by_words(const Wide& value, Move move) {
  auto words = __builtin_bit_cast(components<unsigned long long, sizeof(Wide) / 8>, value);
#pragma unroll
  for (int k = 0; k < static_cast<int>(sizeof(Wide) / 8); ++k) words.at[k] = move(words.at[k], k);
  return __builtin_bit_cast(Wide, words);
}

// Combines the values of a block's threads, and gives thread 0 the result. The block must be whole warps.
template <class Operation, class Wide>
__device__ Wide across_block(Wide value) {
  __shared__ Wide warps[KB_REDUCING_THREADS / 32];
  for (int step = 16; step > 0; step /= 2) {
    const auto from_above = [step](unsigned long long word, int) { return __shfl_down_sync(~0U, word, step); };
    value = Operation::combine(value, by_words(value, from_above));
  }
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned warp = 1; warp < blockDim.x / 32; ++warp) value = Operation::combine(value, warps[warp]);
  }
  __syncthreads();
  return value;
}

// Gives one thread its form of an argument: a reducer's own part, its block's bins, or else the argument itself.
template <class T>
struct per_thread {
  const T value;

  __device__ __forceinline__ explicit per_thread(const typename argument<T>::wire& wire)
      : value(argument<T>::template read<false>(wire)) {}
  __device__ __forceinline__ const T& get() const { return value; }
  __device__ __forceinline__ void finish_block(unsigned*& /*arrivals*/) const {}
  __device__ __forceinline__ void finish_grid() const {}
};

// Where bins fit in shared memory, a block adds to copies of its own there, and to the caller's only at its end.
template <class T>
struct per_thread<bins<T>> {
  using number = addend<T>;

  const kb_bins_operand operand;
  const bins<T> value;

  __device__ __forceinline__ explicit per_thread(const kb_bins_operand& wire)
      : operand(wire), value(bins_access::make<T>(wire)) {
    number* copies = block_copies<number>(operand.block_offset);
    const auto count = static_cast<unsigned>(operand.count * operand.block_copies);
    for (unsigned k = threadIdx.x; k < count; k += blockDim.x) copies[k] = 0;
    __syncthreads();
  }
  __device__ __forceinline__ const bins<T>& get() const { return value; }

  __device__ __forceinline__ void finish_block(unsigned*& /*arrivals*/) const {
    __syncthreads();
    const number* copies = block_copies<number>(operand.block_offset);
    const unsigned each = operand.block_copies;
    for (unsigned bin = threadIdx.x; each > 0 && bin < operand.count; bin += blockDim.x) {
      number total = 0;
      // Neighbouring threads start at different copies, and so in different banks.
      for (unsigned k = 0; k < each; ++k) total += copies[bin * each + ((bin + k) & (each - 1))];
      if (total != 0) atomicAdd(static_cast<number*>(operand.data) + bin, total);
    }
  }
  __device__ __forceinline__ void finish_grid() const {}
};

template <class T>
  requires is_reducer<T>
struct per_thread<T> {
  using operation = typename T::operation;
  using result = typename T::result;
  using partial = wide<result>;

  const kb_result_operand operand;
  reducer_access::several<T, 1> part;

  __device__ __forceinline__ explicit per_thread(const typename argument<T>::wire& wire) : operand(wire) {
    reducer_access::value(get()) = reducer_access::identity<T>();
    reducer_access::set_range(get(), wire);
  }
  __device__ __forceinline__ T& get() { return part.at[0]; }

  __device__ __forceinline__ void finish_block(unsigned*& arrivals) {
    const partial value = across_block<operation>(converted<partial>(reducer_access::value(get())));
    if (threadIdx.x == 0) reinterpret_cast<partial*>(operand.partials)[blockIdx.x] = value;
    arrivals = operand.arrivals;
  }

  __device__ __forceinline__ void finish_grid() const {
    partial value = converted<partial>(reducer_access::identity<T>());
#pragma unroll 8
    for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) {
      const auto* words = reinterpret_cast<const unsigned long long*>(operand.partials) + block * (sizeof value / 8);
      value =
          operation::combine(value, by_words(value, [words](unsigned long long, int k) { return __ldcg(words + k); }));
    }
    value = across_block<operation>(value);
    if (threadIdx.x != 0) return;
    const auto narrow = converted<result>(value);
    // By bytes, as the caller's memory may have any alignment.
    operand.is_wide != 0 ? memcpy(operand.result, &value, sizeof value)
                         : memcpy(operand.result, &narrow, sizeof narrow);
  }
};

// The grid steps through the launch in row-major order, Lanes indices a thread; one with no packs if Lanes is 0.
template <class Kernel, int N, int Lanes, std::uint64_t Loads, std::uint64_t Stores, class... Held>
__device__ __forceinline__ void run_reducing(const kb_launch& launch, Held&&... held) {
  constexpr int width = Lanes > 0 ? Lanes : 1;
  const std::int64_t columns = (launch.count[2] + width - 1) / width;
  const std::int64_t rows = launch.count[1];
  struct place {
    std::int64_t z, y, x;
  };
  const auto locate = [&](std::int64_t position) -> place {
    if constexpr (N == 1) return {0, 0, position};
    if constexpr (N == 2) return {0, position / columns, position % columns};
    if constexpr (N == 3) return {position / columns / rows, position / columns % rows, position % columns};
  };
  const place step = locate(gridDim.x * blockDim.x);
  place at = locate(blockIdx.x * blockDim.x + threadIdx.x);
  while (N == 1 ? at.x < columns : N == 2 ? at.y < rows : at.z < launch.count[0]) {
    const std::int64_t plane = launch.origin[0] + at.z;
    const std::int64_t row = launch.origin[1] + at.y;
    std::int64_t column = launch.origin[2] + at.x * width;
    if constexpr (Lanes == 0) {
      run_index<Kernel>(make_index<N>(plane, row, column), held.get()...);
    } else if (at.x * width + width <= launch.count[2]) {
      run_pack<Kernel, N, Lanes, Loads, Stores>(std::index_sequence_for<Held...>(), plane, row, column, held.get()...);
    } else {
#pragma unroll 1
      for (; column < launch.origin[2] + launch.count[2]; ++column) {
        run_index<Kernel>(make_index<N>(plane, row, column), held.get()...);
      }
    }
    at = {at.z + step.z, at.y + step.y, at.x + step.x};
    if (N > 1 && at.x >= columns) at = {at.z, at.y + 1, at.x - columns};
    if (N > 2 && at.y >= rows) at = {at.z + 1, at.y - rows, at.x};
  }

  unsigned* arrivals = nullptr;
  (held.finish_block(arrivals), ...);
  if constexpr (!(is_reducer<decltype(held.get())> || ...)) return;
  bool is_last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicInc(arrivals, gridDim.x - 1) == gridDim.x - 1;  // The last arrival resets it to 0.
    if (is_last) __threadfence();
  }
  if (__syncthreads_or(is_last)) (held.finish_grid(), ...);
}

template <class Kernel, int N, int Lanes, std::uint64_t Loads, std::uint64_t Stores, class... Args>
__global__ void __launch_bounds__(KB_REDUCING_THREADS)
    each_reducing(const kb_launch launch, const typename argument<Args>::wire... wires) {
  use_fault_record(launch);
  run_reducing<Kernel, N, Lanes, Loads, Stores>(launch, per_thread<Args>(wires)...);
}

}  // namespace kb::inline KB_BACKEND::detail
