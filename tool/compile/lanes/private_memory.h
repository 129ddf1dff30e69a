// A thread's locals that stay in memory, such as an array with a computed subscript.
#pragma once

#include <llvm/IR/Instructions.h>

namespace kbt::lanes {

// The size of a local, rounded up to its alignment. 0 if that is known only when the function runs.
std::uint64_t bytes_of(const llvm::AllocaInst& variable);

// The bytes of a function's locals. Nothing if one has a size that is known only when it runs.
std::optional<std::uint64_t> local_bytes(const llvm::Function& function);

// Turns short copies and fills, and those of locals, into loads and stores.
void expand_copies(llvm::Function& function);

// Gives each of `width` lanes its own copy of each local.
void spread_locals(llvm::Function& function, unsigned width);

// Whether `spread_locals` has made the variable, which then holds the copies of all lanes.
bool is_spread(const llvm::AllocaInst& variable);

}  // namespace kbt::lanes
