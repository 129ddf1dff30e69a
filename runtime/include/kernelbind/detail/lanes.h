// What the built-in compiler's passes offer, to run a kernel's threads as the lanes of vectors on the CPU. None of
// these functions has a definition: tool/compile/lanes replaces each call.
//
// A thread function is the work of one thread. Its first parameter is a mask of lanes, which it ignores. The passes
// make a copy of it that runs those lanes together, and that does once whatever is the same for all of them.
#pragma once

#include <kernelbind/detail/config.h>

#include <cstdint>

#if KB_LANES

extern "C" {

// ---- For an entry: a function that runs a kernel with one instruction set

// Marks the caller as the entry of a thread function for an instruction set, and returns how many lanes a vector has.
// 0 means that the kernel can only run as scalar code. For an index kernel, -1 means scalar code whose own loops are
// vectors of this instruction set. Unless `is_for_any_rows`, the entry must not run a block whose kb_block::row_lanes
// is below the trait kb_row_lanes.
int kb_lanes_width(const void* thread, int isa, bool is_for_any_rows = false) noexcept;

enum kb_lanes_traits {
  kb_runs_as_warps,   // A vector is a warp. Otherwise it is a stretch of a row.
  kb_has_whole_copy,  // kb_lanes_try_whole may be called.
  kb_joins_blocks,    // The kernel cannot tell a row of blocks from one long block.
  kb_pauses,          // The kernel has barriers.
  kb_frame_bytes,     // The size of what a warp keeps while it waits at a barrier.
  kb_row_lanes,       // How many of a warp's threads the code takes to be in one row of their block.
};
unsigned kb_lanes_trait(kb_lanes_traits which) noexcept;

// Runs the thread function for the lanes in the mask, which is not empty. The arguments are that function's.
void kb_lanes_run(std::uint64_t lanes, ...) noexcept;
// As kb_lanes_run for a full mask, but faster. It may instead do nothing, and return false.
bool kb_lanes_try_whole(std::uint64_t lanes, ...) noexcept;

// Whether the kernel must run on a stack of the runtime's, because the caller's may be too small.
bool kb_lanes_needs_own_stack(const void* thread) noexcept;
// Why the kernel cannot run at all, or null.
const char* kb_lanes_refusal(const void* thread) noexcept;

// ---- For a thread function. In scalar code they do nothing, and give 0.

// Whether this copy of the function runs as lanes, whether they are a warp, and the number of this thread's lane.
bool kb_lanes_on() noexcept;
bool kb_lanes_as_warps() noexcept;
std::int64_t kb_lanes_lane() noexcept;
// Gives each lane its own copy of a thread_local variable.
void kb_lanes_own(const void* variable) noexcept;

// Gives `value`, and lets the passes see how the kernel uses it.
enum kb_lanes_positions { kb_thread_x, kb_block_x, kb_size_x, kb_thread_row };
unsigned kb_lanes_position(kb_lanes_positions which, unsigned value) noexcept;
// Gives table[lane], which rises by `stride` within each aligned run of `run` lanes.
unsigned kb_lanes_thread_index(const std::uint16_t* table, int stride, unsigned run) noexcept;

// Gives the condition, also in scalar code, but keeps its branch apart from other uses of it.
bool kb_lanes_rarely(bool condition) noexcept;
// Says that a loop of `count` rounds follows, which is better as a vector itself than with a lane for each thread.
void kb_lanes_long_loop(std::int64_t count) noexcept;
// Says that the kernel is wrong unless its warps keep in step.
void kb_lanes_needs_lock_step(const char* why) noexcept;

// After this, the active lanes see all that the warp has stored so far.
void kb_lanes_in_step() noexcept;
// As kb_lanes_in_step, for the start of a warp operation.
void kb_lanes_meet() noexcept;
// These three read the values of the active lanes. An inactive lane's value counts as 0.
unsigned kb_lanes_ballot(bool vote) noexcept;
unsigned kb_lanes_any_bits(unsigned bits) noexcept;
unsigned kb_lanes_permute(unsigned value, unsigned source_lane) noexcept;

// `pause` returns from the thread function, and leaves a number in `next`. With that number, `resume` goes on after the
// pause, and with 0 it does nothing. The frame is the warp's own, and aligned to 64 bytes.
void kb_lanes_pause(int* next, int line) noexcept;
void kb_lanes_resume(int next, void* frame) noexcept;

// Adds a number to memory that only this OS thread has, one lane after another. It works in scalar code too.
void kb_add_in_turn(void* address, ...) noexcept;
}

#define KB_IN_LANES (kb_lanes_on())
#define KB_RARELY(condition) __builtin_expect(kb_lanes_rarely(condition), false)
#define KB_LONG_LOOP(count) kb_lanes_long_loop(count)
#define KB_ADD_IN_TURN(address, value) kb_add_in_turn(address, value)
// Marks a function that the lanes call one after another, because it would be slower as a vector.
#define KB_LANE_BY_LANE __attribute__((noinline))
// The tool writes this at the start of a function that seems to count on its warp's lock step.
#define KB_NEEDS_LOCK_STEP(why) (__builtin_is_constant_evaluated() ? void() : kb_lanes_needs_lock_step(why))

#else

#define KB_IN_LANES false
#if KB_CLANG_CUDA
#define KB_RARELY(condition) __builtin_expect(condition, false)
#else
#define KB_RARELY(condition) (condition)
#endif
#define KB_LONG_LOOP(count) static_cast<void>(0)
#define KB_ADD_IN_TURN(address, value) static_cast<void>(*(address) += (value))
#define KB_LANE_BY_LANE
#define KB_NEEDS_LOCK_STEP(why) static_cast<void>(0)

#endif
