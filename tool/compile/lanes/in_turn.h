// kb_add_in_turn, by which a kernel adds to its thread's copy of some bins. Two lanes may add to one bin, so the vector
// form of a load and a store would lose a number. It is a call until the kernel has been widened, because a call runs
// for one lane at a time.
#pragma once

namespace llvm {
class Module;
}

namespace kbt::lanes {

// Tells LLVM's passes that it touches only what it is given.
void describe_additions_in_turn(llvm::Module& module);
// Replaces each call with a load, an addition and a store.
void lower_additions_in_turn(llvm::Module& module);

}  // namespace kbt::lanes
