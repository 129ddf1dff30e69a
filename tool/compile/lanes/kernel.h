// One kernel's thread function, made ready for any instruction set.
#pragma once

#include "compile/lanes/barriers.h"
#include "compile/lanes/flatten.h"
#include "compile/lanes/shapes.h"
#include "compile/lanes/widen.h"

namespace kbt::lanes {

// What the kernels of a module share. A helper is flattened once for lanes, and once more if a scalar kernel needs it.
struct ModuleState {
  explicit ModuleState(bool is_optimised) : is_optimised(is_optimised) {}

  bool is_optimised;
  Analyses analyses;
  Flattener for_lanes{analyses, /*is_for_lanes=*/true, is_optimised};
  Flattener for_scalars{analyses, /*is_for_lanes=*/false, is_optimised};
};

class Kernel {
 public:
  Kernel(llvm::Function& thread, ModuleState& state);

  // The thread function in the form that `widen` takes, for any instruction set. Null if the kernel stays scalar.
  llvm::Function* prepared() const { return prepared_; }
  // Its copy for the common case: see common_case.h. Null where that is not worth its time to compile.
  llvm::Function* common_case() const { return common_case_; }
  // Why the kernel stays scalar. Empty in a debug build, where that is the rule.
  const std::optional<Note>& obstacle() const { return obstacle_; }
  // The message of a kernel that cannot run, because it stays scalar but needs its warps in step. Otherwise null.
  llvm::Value* refusal() const { return prepared_ ? nullptr : lock_step_reason_; }

  // Whether it stays scalar because its own loops are better vectors than its threads would be.
  bool has_long_loops() const { return has_long_loops_; }
  // detail/lanes.h says what these three mean, under kb_lanes_traits.
  bool runs_as_warps() const { return runs_as_warps_; }
  bool joins_blocks() const { return joins_blocks_; }
  bool pauses() const { return !cuts_.all.empty(); }
  // How many neighbouring lanes the faster entries assume to be in one row of their block.
  unsigned row_lanes() const;
  // The bytes of a warp's frame that its locals take.
  std::uint64_t local_bytes_in_frame() const { return cuts_.local_bytes; }
  bool needs_own_stack() const { return needs_own_stack_; }
  VectorForm form_for(Isa isa) const;

 private:
  // Each of these returns false after it has found an obstacle.
  bool prepare(llvm::Function& function);
  bool take_built_ins(llvm::Function& function);
  bool check_loops(llvm::Function& function);
  bool check_size(llvm::Function& function);
  bool check_meetings(llvm::Function& function, const Shapes& shapes);
  bool refuse(const llvm::Instruction& where, const std::string& why);

  void find_use_of_position(llvm::Function& function);
  void measure(llvm::Function& function, const Shapes& shapes);
  void watch_scalar_waits();

  llvm::Function& thread_;
  ModuleState& state_;
  llvm::Function* prepared_ = nullptr;
  llvm::Function* common_case_ = nullptr;
  std::optional<Note> obstacle_;
  llvm::Value* lock_step_reason_ = nullptr;
  Cuts cuts_;

  bool has_blocks_ = false;
  bool has_long_loops_ = false;
  bool runs_as_warps_ = false;
  bool joins_blocks_ = false;
  bool reads_rows_ = false;  // It reads threadIdx.y or threadIdx.z.
  bool needs_own_stack_ = false;
  unsigned widest_bytes_ = 1;  // The size of the widest number that varies.
  unsigned varying_values_ = 0;
};

}  // namespace kbt::lanes
