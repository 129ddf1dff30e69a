// The writer behind `widen`. It adds the vector code to the function as new blocks, and then removes the old ones.
//
// A uniform value stays a scalar. A varying one is a vector, or a struct of vectors. A strided one is a few scalars,
// and its vector is made only where it is needed, which is mostly on the slow side of a test.
//
// Code is written only where at least one lane is active, so a uniform load, store or branch needs no mask.
#pragma once

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>

#include "compile/lanes/shapes.h"
#include "compile/lanes/widen.h"

namespace kbt::lanes {

// A strided value. If `holds`, each active lane has its part's start plus the stride times its place in the part.
struct Strided {
  llvm::SmallVector<llvm::Value*, 2> starts;
  llvm::Value* holds;
};

class Widener {
 public:
  Widener(llvm::Function& function, const VectorForm& form, std::uint64_t frame_bytes);

  Widened run(llvm::ScalarEvolution& evolution);

 private:
  using Value = llvm::Value;
  using Type = llvm::Type;
  using Instruction = llvm::Instruction;
  using Code = llvm::function_ref<Value*()>;

  // The addresses of a phi's or a saved value's memory. Only a strided value has the last two.
  struct Storage {
    Value* whole;
    llvm::SmallVector<Value*, 2> starts;
    Value* holds = nullptr;
  };
  // The variables in which the edges to a block leave their lanes.
  struct Entrance {
    Value* mask;
    Value* is_reached;
  };
  // Forgets the vectors that were made while it lived, because the code after it may skip theirs.
  class Scope {
   public:
    explicit Scope(Widener& widener) : widener_(widener), size_(widener.made_.size()), mask_(widener.mask_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Widener& widener_;
    std::size_t size_;
    Value* mask_;
  };

  // widen_control.cpp: blocks, branches, loops and phis.
  void write_node(const Node& node, Value* mask);
  void write_block(const Node& node);
  void write_loop(const Node& node);
  void write_branch(const Node& node, const llvm::BranchInst& branch);
  void write_divergent_side(const Node& node, const llvm::BranchInst& branch, unsigned side);
  void write_joins(const Node& node);
  void open_joins(const Node& node);
  void follow(const Node& node, llvm::BasicBlock& to, Value* mask, Value* is_taken);
  const Entrance& entrance_of(const llvm::BasicBlock& block);
  const Storage& storage_of(const llvm::PHINode& phi);
  const Storage& storage_of_slot(const llvm::CallInst& call, Type* type);
  Storage make_storage(Type* type, Shape shape, llvm::function_ref<Value*(Type*)> allocate);
  // With a `condition`, the old contents stay where that is false. It is a scalar, or for a varying value a mask.
  void write_to(const Storage& storage, Shape shape, Value* value, Value* condition = nullptr);
  void read_from(const Storage& storage, const Instruction& into);
  // Writes a branch to one of two pieces of code, and gives its result if they have one. Either may be null.
  Value* choose(Value* condition, Code then, Code otherwise = nullptr, bool is_likely = false);
  // Writes a test that gives up, as common_case.h says, unless the condition holds.
  void give_up_unless(Value* condition);
  // A scalar that is true where the condition is `outcome` in every active lane, but for rare misses.
  Value* in_all_lanes(Value* condition, bool outcome);
  // Like in_all_lanes, but exact. It costs the condition's vector.
  Value* in_active_lanes(Value* condition, bool outcome);
  llvm::BasicBlock* new_block();
  llvm::AllocaInst* new_variable(Type* type);

  // widen_values.cpp: arithmetic, and the forms of a value.
  void write_instruction(Instruction& instruction);
  Value* scalar(Value* value) const;
  Value* vector(Value* value);
  void define_vector(const Value* value, Value* vector);
  Value* compute_vector(Instruction& instruction);
  Value* widen_aggregate(Instruction& instruction);
  Value* widen_division(Instruction& division);
  Value* widen_call(llvm::CallInst& call);
  Value* widen_maths(llvm::CallInst& call);
  Instruction* copy_with(const Instruction& instruction, llvm::function_ref<Value*(Value*)> operand);
  Type* wide_type(Type* type) const;
  Value* splat(Value* scalar);
  Value* blend(Value* condition, Value* chosen, Value* other);
  Value* slice(Value* vector, unsigned first, unsigned count);
  Value* bits_of(Value* mask);
  Value* any(Value* mask) { return code_.CreateIsNotNull(bits_of(mask)); }
  Value* all(Value* mask) { return code_.CreateIsNull(code_.CreateNot(bits_of(mask))); }
  unsigned part_width() const { return form_.width / form_.parts; }
  static bool is_true(const Value* value);
  void note(const Instruction& instruction, const std::string& message);

  // widen_strides.cpp: strided values, and the tests of their strides.
  Strided strided(Value* value);
  Strided compute_strided(Instruction& instruction);
  Value* start_of(Instruction& instruction, unsigned part, Value*& holds);
  Value* extended_start(Value* value, Type* type, bool is_signed, unsigned part, Value*& holds);
  Value* last_of(Value* start, std::int64_t stride);
  Value* does_not_wrap(Value* start, std::int64_t stride, bool is_signed);
  Value* compares_throughout(llvm::CmpInst::Predicate predicate, Value* left, Value* right);
  // A scalar that is true only if the condition is `outcome` in every active lane.
  Value* surely(Value* condition, bool outcome, unsigned depth = 0);

  // widen_memory.cpp: loads and stores.
  void find_store_groups(llvm::BasicBlock& block, llvm::ScalarEvolution& evolution);
  Value* widen_load(llvm::LoadInst& load);
  void widen_store(llvm::StoreInst& store);
  std::optional<std::int64_t> step_of(Instruction& access) const;
  Value* can_skip_gather(const Strided& address, Type* element, std::int64_t step, bool may_give_up);
  Value* load_part(llvm::LoadInst& load, const Strided& address, unsigned part, std::int64_t step);
  void store_part(llvm::ArrayRef<llvm::StoreInst*> stores, Value* start, unsigned part, std::int64_t step);
  Value* gather(llvm::LoadInst& load);
  void scatter(llvm::StoreInst& store);
  bool has_masked_access(Type* element) const;

  // widen_lanes.cpp: what runs for one lane at a time, and what crosses lanes.
  Value* for_each_lane(Instruction& instruction);
  bool combine_atomic(llvm::AtomicRMWInst& update);
  Value* in_last_lane(Value* value);
  Value* widen_permute(llvm::CallInst& call);
  llvm::AllocaInst* spill_area(Type* element, llvm::DenseMap<Type*, unsigned>& in_use);

  llvm::Function& function_;
  VectorForm form_;
  Nest nest_;
  Shapes shapes_;
  llvm::IRBuilder<llvm::InstSimplifyFolder> code_;
  llvm::BasicBlock* entry_ = nullptr;
  llvm::BasicBlock* giving_up_ = nullptr;
  Value* mask_ = nullptr;  // The active lanes.
  Widened result_;

  llvm::DenseMap<const Value*, Value*> scalars_;
  llvm::DenseMap<const Value*, Strided> strided_;
  llvm::DenseMap<const Value*, Value*> vectors_;
  std::vector<const Value*> made_;  // The keys of `vectors_`, oldest first.

  std::map<const llvm::BasicBlock*, Entrance> entrances_;
  std::map<const llvm::PHINode*, Storage> phis_;
  std::map<std::uint64_t, Storage> slots_;
  // Stores that together fill a struct are written as one, at the last of them. The last store's entry lists them all
  // in the order of their addresses, and the others' entries are empty.
  llvm::DenseMap<const llvm::StoreInst*, llvm::SmallVector<llvm::StoreInst*, 4>> store_groups_;
  llvm::DenseMap<std::pair<Type*, unsigned>, llvm::AllocaInst*> spill_areas_;
};

// The members of a struct, an array or a short vector; none for any other type.
llvm::SmallVector<llvm::Type*> members_of(llvm::Type* type);

}  // namespace kbt::lanes
