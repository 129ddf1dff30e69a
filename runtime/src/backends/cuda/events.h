// What a stream does with events of its own: it tells the time, and keeps a cancellable stream's queue short.
#pragma once

#include "backends/cuda/gpu.h"

namespace kbrt::cuda {

// These need the context.
std::unique_ptr<Timestamp> make_timestamp(Gpu& gpu, Queue queue);
std::unique_ptr<Throttle> make_throttle(Gpu& gpu, Queue queue);

}  // namespace kbrt::cuda
