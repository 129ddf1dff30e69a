// A stand-in for libcuda.so.1, whose device memory is the host's. Work runs as late as CUDA allows, so that a missing
// wait gives a wrong result. A call that the real driver would reject aborts.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace fake {

// The limits of every kernel. A launch with more shared memory than the first must have opted in.
constexpr int kSharedBytesByDefault = 48 << 10;
constexpr int kSharedBytesOnRequest = 100 << 10;
constexpr int kMostThreads = 512;

// What a launch queues. `memory` is the address that it works on.
struct Work {
  const void* memory;
  std::function<void()> run;
};
// A CUfunction here. It must copy the parameters.
using Kernel = Work (*)(void** parameters);

constexpr int kOutOfMemory = 2;
constexpr int kInvalidPtx = 218;
constexpr int kNotReady = 600;
constexpr int kIllegalAddress = 700;  // Drops all queued work, and every later call fails too.
constexpr int kWatchdog = 702;        // As sticky as that.
constexpr int kLaunchFailed = 719;    // As sticky as that.
constexpr int kUnknown = 999;

// Lets `skipped` calls succeed, and fails the next.
void fail_after(long skipped, int error);
// Returns the function that failed, or null if none has yet. No call fails after this.
const char* disarm();

// The compute capability of every GPU, as in sm_86, and what cuDriverGetVersion gives.
void set_platform(int capability, int driver_version);
// From now on a PTX text that has these words does not compile, and the log says so.
void reject_ptx_with(const std::string& words);
// Says what a module's kernels do if their names have these words. Any other kernel does nothing.
void define_kernels(const std::string& words, Kernel kernel);
// Every text that the driver was asked to load, in order.
std::vector<std::string> offered_texts();
// The count of calls so far that could have failed.
long call_count();

void remove_memory_pools();
void set_gpu_count(int count);
// From now on a copy of rows is refused unless both pitches are multiples of 512, as those of cuMemAllocPitch are.
void refuse_odd_pitches();
// From now on the GPUs have the attributes that they have under Windows' display driver, in WSL too.
void act_as_wddm();
// Whether any queue holds work that WDDM need not have sent to the GPU, because nobody has asked after it.
bool has_batched_work();
// How often such work was left behind while a thread waited for another queue.
int waits_beside_batches();
// From now on the pools that the GPUs claim to have cannot be created.
void refuse_memory_pools();
// While this is set the context cannot be waited for, as when other code in the process captures a stream.
void refuse_context_waits(bool refuses);
// From now on only this many page-locked blocks can exist at once. Returns how many have been refused so far.
int limit_pinned_blocks(int count);
// The references to primary contexts, of all GPUs together.
int context_references();
// The live objects of each kind.
std::map<std::string, int> census();
bool has_queued_work_on_host_memory();
bool has_current_context();

}  // namespace fake
