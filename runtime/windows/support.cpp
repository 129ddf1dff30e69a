// What the built-in compiler's code needs on Windows beyond MinGW's libraries. Each DLL links its own copy.
#include <malloc.h>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-std-namespace-modification): these are the libraries' own names.
// std::call_once passes its function through these. libstdc++'s own are in GCC's emulated thread storage, and Clang's
// code looks for them in Windows'.
namespace std {
__thread void* __once_callable;
__thread void (*__once_call)();
extern "C" void __once_proxy() { __once_call(); }
}  // namespace std
// NOLINTEND(bugprone-reserved-identifier, bugprone-std-namespace-modification)

namespace {

struct HeapCopy {
  void* memory;
  HeapCopy* next;
  HeapCopy* next_of_all;
};

thread_local HeapCopy* heap_copies;

// The copies of all threads, which outlive a DLL that is reloaded. A thread that ends leaves its entries empty.
std::atomic<HeapCopy*> all_heap_copies;

// It is made first, and so is destroyed after the variables whose destructors may run kernels.
struct AtUnloading {
  ~AtUnloading() {
    for (HeapCopy* copy = all_heap_copies.exchange(nullptr); copy;) {
      _aligned_free(copy->memory);
      delete std::exchange(copy, copy->next_of_all);
    }
  }
};
[[gnu::init_priority(101)]] const AtUnloading kAtUnloading;

void free_heap_copies(void* /*library*/, unsigned long reason, void* /*reserved*/) {
  constexpr unsigned long kThreadDetach = 3;
  while (reason == kThreadDetach && heap_copies) {
    HeapCopy* copy = std::exchange(heap_copies, heap_copies->next);
    _aligned_free(std::exchange(copy->memory, nullptr));
  }
}

// Windows calls these in the order of their sections. This one follows MinGW's, which run the thread's destructors.
[[gnu::section(".CRT$XLY"), gnu::used]] const auto kOnThreadEvent = free_heap_copies;

}  // namespace

// Makes this thread's copy of a variable that passes/thread_storage.cpp has moved to the heap, and stores its address
// in `slot`. A null `initial` stands for zeros. Its callers cannot fail, just as Windows' own thread storage cannot.
extern "C" void* kb_allocate_thread_local(void** slot, std::size_t bytes, std::size_t alignment, const void* initial) {
  // Cache lines of its own, because the heap puts the threads' copies side by side.
  constexpr std::size_t kLines = 128;
  *slot = _aligned_malloc(bytes + kLines, alignment > kLines ? alignment : kLines);
  if (!*slot) {
    std::fputs("kernelbind: there is no memory for a thread's __shared__ or thread_local variable\n", stderr);
    std::abort();
  }
  initial ? std::memcpy(*slot, initial, bytes) : std::memset(*slot, 0, bytes);
  heap_copies = new HeapCopy{*slot, heap_copies, all_heap_copies};
  while (!all_heap_copies.compare_exchange_weak(heap_copies->next_of_all, heap_copies)) {
  }
  return *slot;
}

// LLVM merges the sine and cosine of one value into these. MinGW's use the x87's instruction, which is slow, and wrong
// in most of its digits near a multiple of pi.
extern "C" void sincos(double x, double* sine, double* cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}

extern "C" void sincosf(float x, float* sine, float* cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}

// MinGW has all three in one object, which would clash with the two above if anything needed this one.
extern "C" void sincosl(long double x, long double* sine, long double* cosine) {
  *sine = sinl(x);
  *cosine = cosl(x);
}
