// Runs a kernel's threads as the lanes of vectors, on the CPU.
//
// The headers of backend/cpu give each kernel a *thread function*, which is the work of one thread, and an *entry* for
// each instruction set, which loops over whole vectors of threads. They speak to these passes through the primitives
// of detail/lanes.h.
//
//   flatten         inlines what the thread function calls
//   in_step         marks where a warp's lanes may talk, so that no pass parts them there
//   simplify        optimises it as scalar code
//   waits           makes a loop that waits for another thread end in an error, if nobody comes
//   counters        makes a loop's counter uniform where only its start differs by lane
//   private_memory  gives each lane its own copy of the locals that stay in memory
//   barriers        cuts the function at its barriers, so that it can be resumed
//   common_case     makes a second copy, for whole vectors that meet nothing rare
//   nest            finds the order in which a vector goes through its blocks
//   shapes          finds which values are *uniform*, the same in all lanes, and which are *varying*
//   strides         guesses which of the varying ones rise by a fixed step from lane to lane
//   widen           writes it again with vectors, under masks
//   polish          optimises the entry, with the widened functions in it
//   stack           checks the stack before calls that may overrun it
//   in_turn         lets lanes add to one bin, one after another
//
// kernel.cpp takes a thread function through these steps. One that they cannot take stays scalar, and its barriers
// use the runtime's fibers.
#pragma once

#include <vector>

#include "model/lane_report.h"

namespace llvm {
class Module;
}

namespace kbt {

// Where `is_optimised` is false, only kernels that need their warps in step are widened, so that debuggers can follow
// the rest. The reports have the file names that #line gives.
std::vector<LaneReport> run_threads_as_lanes(llvm::Module& module, bool is_optimised);

}  // namespace kbt
