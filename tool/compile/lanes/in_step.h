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

// Protects calls from the few passes that LLVM runs before ours. One of those splits a call between the two sides of
// an earlier branch, as it would in `if (t == 0) ...; reduce(t);`. A module that has no lanes is left alone.
void forbid_copying_calls(llvm::Module& module);
// Ends that protection, which would hinder the optimisation of scalar code.
void allow_copying_calls(llvm::Module& module);

// Keeps the passes of `optimise` from copying, merging or moving the accesses through which a warp's lanes may talk.
void keep_in_step(llvm::Function& function);

}  // namespace kbt::lanes
