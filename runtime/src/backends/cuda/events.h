// Timestamp and Throttle (queue/device.h) for a GPU. Both are made of CUDA events.
#pragma once

#include "backends/cuda/gpu.h"

namespace kbrt::cuda {

// These need the context.
std::unique_ptr<Timestamp> make_timestamp(Gpu& gpu, Queue queue);
std::unique_ptr<Throttle> make_throttle(Gpu& gpu, Queue queue);

}  // namespace kbrt::cuda
