// The state of LLVM that belongs to the whole process: its back ends, its options and its fatal errors.
#pragma once

#include <string>

namespace kbt {

// Call it before each build, while no thread is compiling: LLD resets the options when it runs.
void set_up_llvm();

// The first line of what LLVM said when it gave up on this thread, inside a CrashRecoveryContext. Empty after a crash.
std::string take_fatal_error();

}  // namespace kbt
