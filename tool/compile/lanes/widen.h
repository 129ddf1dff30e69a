// Writes a thread function again, so that one call runs a vector of threads.
#pragma once

#include <llvm/IR/Function.h>

#include "compile/lanes/simplify.h"
#include "model/diagnostic.h"

namespace kbt::lanes {

// In the order of KB_ISA_*.
enum class Isa { baseline, avx2, avx512 };

struct VectorForm {
  Isa isa;
  unsigned width;
  // A warp that may span two rows of its block has two parts, and a stride holds only within each.
  unsigned parts = 1;
  // Whether each part is known to lie in one row of its block. If not, the code tests that.
  bool has_even_rows = false;
  // Whether all lanes start. If not, the function's first argument has a bit for each that does.
  bool is_whole = false;
};

struct Widened {
  std::uint64_t frame_bytes;
  std::vector<Note> notes;  // The accesses and calls that are not one vector instruction.
};

// `normalise` and spread_locals must have run on the function. Saved values go in the frame after its first
// `frame_bytes`.
Widened widen(llvm::Function& function, const VectorForm& form, std::uint64_t frame_bytes, Analyses& analyses);

// Whether `widen` can keep a value of this type for each lane.
bool can_be_widened(llvm::Type* type);

}  // namespace kbt::lanes
