// A loop calls a kernel on the same views again and again, and checking them and choosing the launches takes a quarter
// as long as the launch. So the second such call is remembered, and later ones only bring their values.
#pragma once

#include <array>

#include "backends/cuda/gpu.h"
#include "call/call.h"

namespace kbrt::cuda {

// The remembered calls of one kernel on one GPU. They keep no buffer alive.
class Repeats {
 public:
  Repeats(Gpu& gpu, const Kernel& kernel);
  ~Repeats();

  // Whether a call of the kernel can be nothing but launches.
  static bool can_repeat(const Kernel& kernel);

  // As Device::remember and Device::repeat.
  void remember(const Call& call);
  bool repeat(const kb_library& library, kb_stream* stream, const void* const* arguments);

 private:
  class Plan;

  // Holds one remembered call. A thread that finds the bucket locked takes the ordinary path.
  struct Bucket {
    std::mutex mutex;
    std::atomic<std::uint64_t> last_hash = 0;  // Of the last call in this bucket; inverted once a plan was tried.
    std::unique_ptr<Plan> plan;
  };

  // Returns a hash of the call's views, or 0 unless all of them are in this GPU's buffers.
  std::uint64_t hash_of(const void* const* arguments) const;
  Bucket& bucket_for(std::uint64_t hash) { return buckets_[hash >> 60]; }

  Gpu& gpu_;
  const Kernel& kernel_;
  std::array<Bucket, 16> buckets_;
};

}  // namespace kbrt::cuda
