// The built-in compiler's loops around a block's threads. A kernel whose threads can talk to each other runs a warp at
// a time, from one barrier to the next. Any other runs a stretch of a row at a time, like an index kernel.
#pragma once

#include <kernelbind/backend/cpu/index_lanes.h>
#include <kernelbind/backend/cpu/thread_loop.h>

namespace kb::inline KB_BACKEND::detail {

// Where a vector of threads is in its launch.
struct block_place {
  uint3 grid_size, block_size, block;
  unsigned y, z;                         // Of a stretch of a row.
  const std::uint16_t* thread_index[3];  // For warps, as in kb_block.
  unsigned row_lanes;
};

// `first` is the x of the first lane, or its rank if it is a warp's.
template <class Body>
void block_thread(std::uint64_t /*lanes*/, const Body& __restrict body, const block_place* __restrict place,
                  unsigned first, emulation::warp_state* warp, int next, void* frame) {
  if (kb_lanes_on()) {
    kb_lanes_own(&gridDim);
    kb_lanes_own(&blockDim);
    kb_lanes_own(&blockIdx);
    kb_lanes_own(&threadIdx);
    kb_lanes_own(&emulation::own_rank);
    kb_lanes_own(&emulation::current_warp);
    const auto lane = static_cast<unsigned>(kb_lanes_lane());
    gridDim = place->grid_size;
    blockDim = {kb_lanes_position(kb_size_x, place->block_size.x), place->block_size.y, place->block_size.z};
    blockIdx = {kb_lanes_position(kb_block_x, place->block.x), place->block.y, place->block.z};
    uint3 index{first + lane, place->y, place->z};
    if (kb_lanes_as_warps()) {
      const auto along = [&](int axis) {
        return kb_lanes_thread_index(place->thread_index[axis] + first, axis == 0, place->row_lanes);
      };
      index = {along(0), along(1), along(2)};
    }
    threadIdx = {kb_lanes_position(kb_thread_x, index.x), kb_lanes_position(kb_thread_row, index.y),
                 kb_lanes_position(kb_thread_row, index.z)};
    emulation::own_rank = kb_lanes_as_warps() ? (first & 992) | (lane & 31) : emulation::rank_from_index();
    emulation::current_warp = warp;
    kb_lanes_resume(next, frame);
  }
  body();
}

static inline void run_rows(kb_block& block, block_place& place, int width, const void* body) {
  const unsigned blocks = kb_lanes_trait(kb_joins_blocks) ? block.end - block.index[0] : 1;
  for (place.block.x = block.index[0]; place.block.x < block.end; place.block.x += blocks) {
    block.index[0] = place.block.x + blocks - 1;
    for (place.z = 0; place.z < place.block_size.z; ++place.z) {
      for (place.y = 0; place.y < place.block_size.y; ++place.y) {
        each_vector(width, 0, std::int64_t{blocks} * place.block_size.x,
                    [&](auto run, std::uint64_t lanes, std::int64_t x) {
                      return run(lanes, body, &place, static_cast<unsigned>(x), static_cast<void*>(nullptr), 0,
                                 static_cast<void*>(nullptr));
                    });
      }
    }
  }
}

static inline void run_block_as_warps(const block_place& place, const void* body, unsigned threads, char* frames) {
  const unsigned warps = (threads + 31) / 32;
  unsigned live[32];
  int next[32];
#pragma clang loop unroll(disable) vectorize(disable)
  for (unsigned k = 0; k < warps; ++k) {
    live[k] = k + 1 < warps ? ~0U : ~0U >> (warps * 32 - threads);
    next[k] = 0;
  }
  for (unsigned last_votes = 0;;) {
    emulation::wait_site barrier{};
    unsigned votes = 0;
#pragma clang loop unroll(disable)
    for (unsigned k = 0; k < warps; ++k) {
      if (live[k] == 0) continue;
      emulation::warp_state warp{live[k], last_votes};
      kb_lanes_run(live[k], body, &place, k * 32, &warp, next[k],
                   frames + std::size_t{k} * kb_lanes_trait(kb_frame_bytes));
      if (!kb_lanes_trait(kb_pauses)) continue;
      live[k] = warp.arrived;
      next[k] = warp.next;
      if (warp.arrived == 0) continue;
      if ((warp.arrived & warp.absent) != 0) emulation::diverged("warp operation", warp.missed, warp.barrier);
      if (barrier.file && (barrier.line != warp.barrier.line || barrier.file != warp.barrier.file))
        emulation::diverged("barrier", warp.barrier, barrier);
      barrier = warp.barrier;
      votes += warp.votes;
    }
    if (!barrier.file) return;
    last_votes = votes;
  }
}

static inline void run_stretch(kb_block& block, int width, const void* body) {
  const kb_launch_config& config = block.grid->config;
  block_place place{{config.grid[0], config.grid[1], config.grid[2]},
                    {config.block[0], config.block[1], config.block[2]},
                    {block.index[0], block.index[1], block.index[2]},
                    0,
                    0,
                    {block.thread_index[0], block.thread_index[1], block.thread_index[2]},
                    block.row_lanes};
  if (!kb_lanes_trait(kb_runs_as_warps)) return run_rows(block, place, width, body);
  const unsigned threads = config.block[0] * config.block[1] * config.block[2];
  void* frames = __builtin_alloca_with_align(std::size_t{(threads + 31) / 32} * kb_lanes_trait(kb_frame_bytes), 8 * 64);
  for (const unsigned end = block.end; place.block.x < end; ++place.block.x) {
    block.index[0] = place.block.x;
    run_block_as_warps(place, body, threads, static_cast<char*>(frames));
  }
}

template <class Body>
struct block_loops {
  // The body as the fibers call it.
  struct scalar_thread {
    Body body;

    void operator()() const { block_thread<Body>(1, body, nullptr, 0, nullptr, 0, nullptr); }
  };

  // Most blocks have rows of whole warps or half warps, and code that counts on that needs far fewer tests. Other
  // blocks go to an entry for any rows. AVX2's exists only if the kernel knows of rows, and the baseline's always does.
  template <int Isa, bool IsForAnyRows = Isa == KB_ISA_BASELINE>
  static void entry(kb_block* block, std::uint32_t first) {
    const int width = kb_lanes_width(reinterpret_cast<const void*>(block_thread<Body>), Isa, IsForAnyRows);
    if (width == 0 && Isa == KB_ISA_BASELINE) return thread_loop<scalar_thread>::baseline(block, first);
    if (width == 0) return entry<KB_ISA_BASELINE>(block, first);
    if constexpr (!IsForAnyRows) {
      if (kb_lanes_trait(kb_row_lanes) > 1 && block->row_lanes < kb_lanes_trait(kb_row_lanes))
        return entry<KB_ISA_AVX2, true>(block, first);
    }
    // A local copy of the body can stay in registers.
    const std::conditional_t<std::is_trivially_copyable_v<Body>, Body, const Body&> body =
        *static_cast<const Body*>(block->grid->closure);
    enter_blocks(*block, 0);
    run_stretch(*block, width, &body);
    leave_blocks(*block);
  }

  static kb_status run(kb_grid grid) {
    if (const char* why = kb_lanes_refusal(reinterpret_cast<const void*>(block_thread<Body>)))
      return refuse_launch(grid.name, why);
    const kb_threads_entry entries[] = KB_EACH_ISA(entry);
    std::memcpy(grid.entries, entries, sizeof entries);
    return kb_run_grid(&grid);
  }

  static kb_status refuse_launch(const char* name, const char* why) {
    char text[1024];
    std::snprintf(text, sizeof text,
                  "'%s' runs only on a GPU, because its warps cannot be vectors here (%s); see 'kernelbind explain'",
                  name, why);
    return kb_set_error(KB_ERROR_UNAVAILABLE, text, -1);
  }
};

// The blocks of kb::parallel_for, each of which is one thread that takes a stretch of the range.
template <int N, class Body>
struct stretch_loops {
  using work = index_stretches<N, Body>;

  static void thread(std::uint64_t /*lanes*/, const Body& __restrict body, std::int64_t plane, std::int64_t row,
                     std::int64_t first) {
    body(make_index<N>(plane, row, first + kb_lanes_lane()));
  }

  template <int Isa>
  static void entry(kb_block* block, std::uint32_t /*first*/) {
    const int width = kb_lanes_width(reinterpret_cast<const void*>(thread), Isa);
    if (width == 0 && Isa != KB_ISA_BASELINE) return entry<KB_ISA_BASELINE>(block, 0);
    const work& all = *static_cast<const work*>(block->grid->closure);
    const std::conditional_t<std::is_trivially_copyable_v<Body>, Body, const Body&> body = all.body;
    enter_blocks(*block, 0);
    if (width <= 0) {
      all.each_row(block->index[0], block->end,
                   [&](std::int64_t plane, std::int64_t row, std::int64_t first, std::int64_t end) {
                     for (; first < end; ++first) thread(1, body, plane, row, first);
                   });
    } else {
      all.each_row(block->index[0], block->end,
                   [&](std::int64_t plane, std::int64_t row, std::int64_t first, std::int64_t end) {
                     each_vector(width, first, end, [&](auto run, std::uint64_t lanes, std::int64_t column) {
                       return run(lanes, &body, plane, row, column);
                     });
                   });
    }
    block->index[0] = block->end - 1;
  }
};

template <int N, class Body>
struct block_loops<index_stretches<N, Body>> : stretch_loops<N, Body> {
  static kb_status run(kb_grid grid) {
    const kb_threads_entry entries[] = KB_EACH_ISA(block_loops::template entry);
    std::memcpy(grid.entries, entries, sizeof entries);
    return kb_run_grid(&grid);
  }
};

}  // namespace kb::inline KB_BACKEND::detail
