// Which memory an address points into. On the CPU, a block's shared memory is thread_local.
#pragma once

#include <llvm/IR/Value.h>

namespace kbt::lanes {

// Whether the address is surely in a block's shared memory.
bool is_shared(const llvm::Value* address);
// False only if the address is surely not in shared memory.
bool may_be_shared(const llvm::Value* address);
// Whether the address is surely in one of the function's own locals.
bool is_local(const llvm::Value* address);

}  // namespace kbt::lanes
