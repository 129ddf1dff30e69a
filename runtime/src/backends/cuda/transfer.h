// Copies to, from and on a GPU, and fills.
#pragma once

#include <exception>
#include <span>

#include "backends/cuda/staging.h"
#include "memory/region.h"

namespace kbrt::cuda {

// These two return when done. Earlier work on the device memory must have finished.
void upload(Gpu& gpu, Lease& lease, const Region& device, const Region& host);
void download(Gpu& gpu, Lease& lease, const Region& host, const Region& device);

// Queues a copy. Either region may also be page-locked memory.
void copy_on_device(Gpu& gpu, Queue queue, const Region& to, const Region& from);
// As copy_on_device, but it returns when done.
void copy_page_locked(Gpu& gpu, Queue queue, const Region& to, const Region& from);
// Queues a fill.
void fill_on_device(Gpu& gpu, Queue queue, const Region& to, std::span<const std::byte> element);

// Waits for a queue when an exception leaves the scope, so that the GPU no longer uses what is then released.
class DrainOnFailure {
 public:
  explicit DrainOnFailure(Queue queue) : queue_(queue) {}
  DrainOnFailure(const DrainOnFailure&) = delete;
  DrainOnFailure& operator=(const DrainOnFailure&) = delete;
  ~DrainOnFailure() {
    if (std::uncaught_exceptions() > exceptions_) driver().cuStreamSynchronize(queue_);
  }

 private:
  Queue queue_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace kbrt::cuda
