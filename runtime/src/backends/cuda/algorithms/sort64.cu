// The sort of 64-bit keys. Each width is a module of its own, so that the driver compiles only what is used.
#include "backends/cuda/algorithms/sort.cuh"

namespace kbrt::cuda::algorithms {

KB_ENTRY(kCountThreads, 4) sort64_starts(SortParameters p) { find_starts<uint64_t>(p); }
KB_ENTRY(kSortThreads, 3) sort64_keys(SortParameters p) { sort_pass<uint64_t, NoValue>(p); }
KB_ENTRY(kSortThreads, 2) sort64_with_u32(SortParameters p) { sort_pass<uint64_t, uint32_t>(p); }
KB_ENTRY(kSortThreads, 2) sort64_with_u64(SortParameters p) { sort_pass<uint64_t, uint64_t>(p); }

}  // namespace kbrt::cuda::algorithms
