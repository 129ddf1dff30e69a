// The passes, one to a file, each described at the head of its file. pipeline.cpp says when they run.
#pragma once

#include <vector>

#include "model/diagnostic.h"

namespace llvm {
class Function;
class Loop;
class LoopInfo;
class Module;
class ScalarEvolution;
}  // namespace llvm

namespace kbt {

// For the CPU.
void flatten_fully(llvm::Module& module);
void offer_vector_math(llvm::Module& module);
void keep_locals_private(llvm::LoopInfo& loops);

// For the GPU.
void move_tables_to_global_memory(llvm::Module& module);
void make_device_functions_private(llvm::Module& module);
void unroll_short_loops(llvm::Loop& loop, llvm::ScalarEvolution& evolution);
void report_undefined_functions(const llvm::Module& module, std::vector<std::vector<Note>>& errors);

}  // namespace kbt
