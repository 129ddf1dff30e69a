// The sort of 32-bit keys. Each width is a module of its own, so that the driver compiles only what is used.
#include "backends/cuda/algorithms/sort.cuh"

namespace kbrt::cuda::algorithms {

KB_ENTRY(kCountThreads, 4) sort32_starts(SortParameters p) { find_starts<uint32_t>(p); }
KB_ENTRY(kSortThreads, 3) sort32_keys(SortParameters p) { sort_pass<uint32_t, NoValue>(p); }
// With values, a third block on each multiprocessor was measured to be slower.
KB_ENTRY(kSortThreads, 2) sort32_with_u32(SortParameters p) { sort_pass<uint32_t, uint32_t>(p); }
KB_ENTRY(kSortThreads, 2) sort32_with_u64(SortParameters p) { sort_pass<uint32_t, uint64_t>(p); }

}  // namespace kbrt::cuda::algorithms
