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

  // As the Device's functions of these names.
  void remember(const Call& call);
  bool repeat(const kb_library& library, kb_stream* stream, const void* const* arguments);

 private:
  class Plan;

  // A thread that finds it taken does without.
  struct Bucket {
    std::mutex mutex;
    std::atomic<std::uint64_t> last_hash = 0;  // Of the last call that fell here.
    std::unique_ptr<Plan> plan;
  };

  // Of the views. It is 0 unless all are in this GPU's buffers.
  std::uint64_t hash_of(const void* const* arguments) const;
  Bucket& bucket_for(std::uint64_t hash) { return buckets_[hash >> 60]; }

  Gpu& gpu_;
  const Kernel& kernel_;
  std::array<Bucket, 16> buckets_;
};

}  // namespace kbrt::cuda
