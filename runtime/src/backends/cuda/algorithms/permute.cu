// For values that the sort does not carry itself: it sorts their positions, and they are gathered afterwards.
#include "backends/cuda/algorithms/threads.cuh"

namespace kbrt::cuda::algorithms {

KB_ENTRY(kPlainThreads, 1) permute_number(PermuteParameters p) {
  for (int64_t at = thread_in_grid(); at < p.count; at += threads_in_grid())
    store_position(p.positions, p.position_bytes, at, at);
}

// Adjacent threads move adjacent words.
KB_ENTRY(kPlainThreads, 1) permute_gather(PermuteParameters p) {
  const int64_t words = p.element.words;
  for (int64_t at = thread_in_grid(); at < p.count * words; at += threads_in_grid()) {
    const int64_t element = at / words;
    const int64_t source = p.position_bytes == 4 ? static_cast<const uint32_t*>(p.positions)[element]
                                                 : static_cast<const uint64_t*>(p.positions)[element];
    with_word_type(p.element, [&]<class Word>(Word*) {
      static_cast<Word*>(p.to)[at] = static_cast<const Word*>(p.from)[at + (source - element) * words];
    });
  }
}

}  // namespace kbrt::cuda::algorithms
