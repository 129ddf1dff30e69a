// Moves ordinary memory through page-locked slots in chunks, so that the cores copy some while the GPU works on others.
//
// The caller alone talks to the driver, whose lock would have many threads take turns. All threads copy each chunk
// together, in pieces. So the GPU can start after one piece's time, and yet a chunk is large enough for the bus.
#pragma once

#include <functional>

#include "backends/cuda/staging.h"
#include "memory/region.h"

namespace kbrt::cuda {

// How to cut up a transfer of `bytes` bytes. The chunks do not depend on the count of threads.
struct TransferPlan {
  // A reduction's rounding depends on its chunks, so their sizes must never change.
  enum class Purpose { copy, kernel, reduction };

  TransferPlan(std::int64_t bytes, Purpose purpose);

  std::int64_t chunk_bytes;  // At most kSlotBytes.
  int pieces;                // In each chunk.
  int threads;
  int slot_pairs;           // The most that are worth using.
  bool suits_copy_engines;  // Whether the GPU's copy engines beat a kernel that reads the slots across the bus.
};

// `piece` is a box within the chunk. These two run on any thread, and must not throw.
using PieceStep = std::function<void(const Box& chunk, const Box& piece, const StagingSlot& slot)>;
using ChunkStep = std::function<void(const Box& chunk, const StagingSlot& slot)>;

// What happens to each chunk, in order. All but `start` may be empty.
struct Stages {
  PieceStep copy_in;
  ChunkStep start;   // Queues work on the slot's stream.
  ChunkStep finish;  // That work is done.
  PieceStep copy_out;
};

// Uses the leased slots, and any others that are free. Nothing is in flight when it returns or throws.
void pipeline(Gpu& gpu, Lease& lease, const Tiling& chunks, const TransferPlan& plan, const Stages& stages);

}  // namespace kbrt::cuda
