// Keeps LLVM's passes from parting the lanes of a warp.
//
// Lanes meet only where they run the same instruction. A pass that copies an instruction into both sides of a branch
// is right for one thread, but the lanes would then run the two copies one after the other.
#pragma once

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace kbt::lanes {

// Keeps the passes of `optimise` from copying, merging or moving the accesses through which a warp's lanes may talk.
void keep_in_step(llvm::Function& function);

}  // namespace kbt::lanes
