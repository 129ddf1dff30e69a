// Turns control flow into masks, and keeps the branches that are uniform. The result is that of Moll and Hack, "Partial
// Control-Flow Linearization" (2018), but it is reached through the dominator tree, and skips blocks that no lane is
// in.
//
// An edge to a block with several predecessors only records its lanes and its phis' values, in variables. The block is
// written after all such edges, behind a test of whether any was taken. LLVM later turns the variables into phis, and
// threads the jumps where the test is known.
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compile/lanes/primitives.h"
#include "compile/lanes/widener.h"

namespace kbt::lanes {

using namespace llvm;

namespace {

// The alignment of a warp's frame. No vector gains from more.
constexpr Align kMostAlignment = Align::Constant<64>();

Align alignment_of(Type* type, const DataLayout& layout) {
  return std::min(layout.getABITypeAlign(type), kMostAlignment);
}

const Node* arm_to(const Node& node, const BasicBlock& block) {
  const auto* arm = find_if(node.children, [&](const Node* child) { return child->is_arm && child->block == &block; });
  return arm == node.children.end() ? nullptr : *arm;
}

}  // namespace

Widened widen(Function& function, const VectorForm& form, std::uint64_t frame_bytes, Analyses& analyses) {
  Widened result = Widener(function, form, frame_bytes).run(analyses.get<ScalarEvolutionAnalysis>(function));
  analyses.forget(function);
  return result;
}

Widener::Widener(Function& function, const VectorForm& form, std::uint64_t frame_bytes)
    : function_(function),
      form_(form),
      nest_(function),
      shapes_(nest_),
      code_(function.getContext(), InstSimplifyFolder(function.getDataLayout())),
      result_{frame_bytes, {}} {}

Widened Widener::run(ScalarEvolution& evolution) {
  const SmallVector<BasicBlock*> old_blocks(make_pointer_range(function_));
  for (BasicBlock* block : old_blocks) find_store_groups(*block, evolution);

  entry_ = BasicBlock::Create(function_.getContext(), "", &function_, old_blocks.front());
  code_.SetInsertPoint(entry_);
  Type* mask_type = wide_type(code_.getInt1Ty());
  write_node(nest_.root(), form_.is_whole
                               ? Constant::getAllOnesValue(mask_type)
                               : code_.CreateBitCast(
                                     code_.CreateTrunc(function_.getArg(0), code_.getIntNTy(form_.width)), mask_type));
  code_.CreateRetVoid();

  for (BasicBlock* block : old_blocks) block->dropAllReferences();
  for (BasicBlock* block : old_blocks) block->eraseFromParent();
  EliminateUnreachableBlocks(function_);
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : *entry_) {
    auto* variable = dyn_cast<AllocaInst>(&instruction);
    if (variable && isAllocaPromotable(variable)) variables.push_back(variable);
  }
  DominatorTree dominators(function_);
  PromoteMemToReg(variables, dominators);
  result_.frame_bytes = alignTo(result_.frame_bytes, kMostAlignment);
  return std::move(result_);
}

Widener::Scope::~Scope() {
  for (; widener_.made_.size() > size_; widener_.made_.pop_back()) widener_.vectors_.erase(widener_.made_.back());
  widener_.mask_ = mask_;
}

BasicBlock* Widener::new_block() { return BasicBlock::Create(function_.getContext(), "", &function_); }

AllocaInst* Widener::new_variable(Type* type) {
  AllocaInst* variable = IRBuilder<>(entry_, entry_->begin()).CreateAlloca(type);
  variable->setAlignment(alignment_of(type, function_.getDataLayout()));
  return variable;
}

Value* Widener::choose(Value* condition, Code then, Code otherwise, bool is_likely) {
  if (const auto* known = dyn_cast<ConstantInt>(condition)) {
    const Code code = known->isOne() ? then : otherwise;
    return code ? code() : nullptr;
  }
  const std::array sides{new_block(), new_block()};
  code_.CreateCondBr(code_.CreateFreeze(condition), sides[0], sides[1],
                     is_likely ? MDBuilder(code_.getContext()).createBranchWeights(64, 1) : nullptr);
  BasicBlock* after = new_block();
  PHINode* result = nullptr;
  for (const auto [side, code] : zip(sides, std::array{then, otherwise})) {
    const Scope scope(*this);
    code_.SetInsertPoint(side);
    if (Value* value = code ? code() : nullptr) {
      if (!result) result = PHINode::Create(value->getType(), 2, "", after);
      result->addIncoming(value, code_.GetInsertBlock());
    }
    code_.CreateBr(after);
  }
  after->moveAfter(&function_.back());
  code_.SetInsertPoint(after);
  return result;
}

void Widener::give_up_unless(Value* condition) {
  if (is_true(condition)) return;
  if (!giving_up_) {
    giving_up_ = new_block();
    IRBuilder<> code(giving_up_);
    call_primitive(code, Primitive::give_up, code.getVoidTy());
    code.CreateRetVoid();
  }
  BasicBlock* after = new_block();
  code_.CreateCondBr(code_.CreateFreeze(condition), after, giving_up_,
                     MDBuilder(code_.getContext()).createLikelyBranchWeights());
  code_.SetInsertPoint(after);
}

Value* Widener::in_all_lanes(Value* condition, bool outcome) {
  Value* is_sure = surely(condition, outcome);
  return is_sure != code_.getFalse() ? is_sure : in_active_lanes(condition, outcome);
}

Value* Widener::in_active_lanes(Value* condition, bool outcome) {
  Value* lanes = code_.CreateFreeze(vector(condition));
  return code_.CreateNot(any(code_.CreateAnd(mask_, outcome ? code_.CreateNot(lanes) : lanes)));
}

void Widener::write_node(const Node& node, Value* mask) {
  const Scope scope(*this);
  mask_ = mask;
  open_joins(node);
  node.loop ? write_loop(node) : write_block(node);
  write_joins(node);
}

void Widener::write_block(const Node& node) {
  for (Instruction& instruction : *node.block) {
    code_.SetCurrentDebugLocation(instruction.getDebugLoc());
    if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
      read_from(storage_of(*phi), *phi);
    } else if (const auto* branch = dyn_cast<BranchInst>(&instruction)) {
      write_branch(node, *branch);
    } else if (isa<UnreachableInst>(instruction)) {
      code_.CreateUnreachable();
      code_.SetInsertPoint(new_block());
    } else if (!isa<ReturnInst>(instruction)) {
      write_instruction(instruction);
    }
  }
}

// The loop goes round while any lane takes its back edge. Lanes that leave wait in the entrances of its exits.
void Widener::write_loop(const Node& node) {
  const Entrance& again = entrance_of(*node.block);
  code_.CreateStore(mask_, again.mask);
  BasicBlock* top = new_block();
  code_.CreateBr(top);
  code_.SetInsertPoint(top);
  Value* mask = shapes_.is_divergent(*node.loop) ? code_.CreateLoad(mask_->getType(), again.mask) : mask_;
  code_.CreateStore(Constant::getNullValue(mask_->getType()), again.mask);
  code_.CreateStore(code_.getFalse(), again.is_reached);
  write_node(*node.body, mask);
  BasicBlock* after = new_block();
  code_.CreateCondBr(code_.CreateLoad(code_.getInt1Ty(), again.is_reached), top, after);
  code_.SetInsertPoint(after);
}

void Widener::write_branch(const Node& node, const BranchInst& branch) {
  const auto take = [&](unsigned side) -> Value* {
    follow(node, *branch.getSuccessor(side), mask_, code_.getTrue());
    return nullptr;
  };
  if (branch.isUnconditional()) {
    take(0);
  } else if (shapes_.of(branch.getCondition()).is_uniform()) {
    choose(scalar(branch.getCondition()), [&] { return take(0); }, [&] { return take(1); });
  } else {
    // The arms are written in the order that `shapes_` saw them.
    const unsigned first = !node.children.empty() && node.children.front()->block == branch.getSuccessor(1) ? 1 : 0;
    for (const unsigned side : {first, 1 - first}) write_divergent_side(node, branch, side);
  }
}

void Widener::write_divergent_side(const Node& node, const BranchInst& branch, unsigned side) {
  BasicBlock& to = *branch.getSuccessor(side);
  const auto lanes = [&] {
    Value* condition = code_.CreateFreeze(vector(branch.getCondition()));
    return code_.CreateAnd(mask_, side == 0 ? condition : code_.CreateNot(condition));
  };
  const Node* arm = arm_to(node, to);
  if (!arm) {
    Value* mask = lanes();
    return follow(node, to, mask, any(mask));
  }
  if (shapes_.arrival(*arm).is_certain) return follow(node, to, mask_, code_.getTrue());
  choose(code_.CreateNot(surely(branch.getCondition(), side != 0)), [&] {
    Value* mask = lanes();
    return choose(any(mask), [&]() -> Value* {
      follow(node, to, mask, code_.getTrue());
      return nullptr;
    });
  });
}

// An arm is followed only where it is taken.
void Widener::follow(const Node& node, BasicBlock& to, Value* mask, Value* is_taken) {
  const Node* arm = arm_to(node, to);
  // Lanes that do not take a back edge have left the loop, so what they would have had does not matter.
  const bool replaces = arm || nest_.loops().isLoopHeader(&to);
  Value* condition = replaces ? nullptr : shapes_.gathers_lanes(to) ? mask : is_taken;
  for (PHINode& phi : to.phis())
    write_to(storage_of(phi), shapes_.of(&phi), phi.getIncomingValueForBlock(node.block), condition);
  if (arm) return write_node(*arm, mask);

  const Entrance& entrance = entrance_of(to);
  for (const auto& [variable, more] : {std::pair{entrance.mask, mask}, {entrance.is_reached, is_taken}})
    code_.CreateStore(code_.CreateOr(code_.CreateLoad(more->getType(), variable), more), variable);
}

void Widener::open_joins(const Node& node) {
  for (const Node* join : node.children) {
    if (join->is_arm) continue;
    const Entrance& entrance = entrance_of(*join->block);
    code_.CreateStore(Constant::getNullValue(mask_->getType()), entrance.mask);
    code_.CreateStore(code_.getFalse(), entrance.is_reached);
    // The phis' variables start as poison, or a loop around the join would seem to carry them from round to round.
    for (const PHINode& phi : join->block->phis()) {
      const Storage& storage = storage_of(phi);
      SmallVector<Value*> variables(storage.starts.begin(), storage.starts.end());
      append_values(variables, storage.whole, storage.holds);
      for (Value* variable : variables) {
        if (variable) code_.CreateStore(PoisonValue::get(cast<AllocaInst>(variable)->getAllocatedType()), variable);
      }
    }
  }
}

void Widener::write_joins(const Node& node) {
  for (const Node* join : node.children) {
    if (join->is_arm) continue;
    const Entrance& entrance = entrance_of(*join->block);
    const Shapes::Arrival arrival = shapes_.arrival(*join);
    choose(arrival.is_certain ? static_cast<Value*>(code_.getTrue())
                              : code_.CreateLoad(code_.getInt1Ty(), entrance.is_reached),
           [&]() -> Value* {
             write_node(*join, arrival.has_parents_lanes ? mask_ : code_.CreateLoad(mask_->getType(), entrance.mask));
             return nullptr;
           });
  }
}

const Widener::Entrance& Widener::entrance_of(const BasicBlock& block) {
  const auto [entrance, is_new] = entrances_.try_emplace(&block);
  if (is_new) entrance->second = {new_variable(mask_->getType()), new_variable(code_.getInt1Ty())};
  return entrance->second;
}

Widener::Storage Widener::make_storage(Type* type, Shape shape, function_ref<Value*(Type*)> allocate) {
  Storage storage{allocate(shape.is_uniform() ? type : wide_type(type)), {}};
  if (!shape.is(Shape::Kind::strided)) return storage;
  while (storage.starts.size() < form_.parts) storage.starts.push_back(allocate(type));
  storage.holds = allocate(code_.getInt1Ty());
  return storage;
}

const Widener::Storage& Widener::storage_of(const PHINode& phi) {
  const auto [storage, is_new] = phis_.try_emplace(&phi);
  if (is_new)
    storage->second = make_storage(phi.getType(), shapes_.of(&phi), [&](Type* type) { return new_variable(type); });
  return storage->second;
}

const Widener::Storage& Widener::storage_of_slot(const CallInst& call, Type* type) {
  const std::uint64_t slot = constant_argument(call, 1);
  const auto allocate = [&](Type* part) {
    const DataLayout& layout = function_.getDataLayout();
    const std::uint64_t offset = alignTo(result_.frame_bytes, alignment_of(part, layout));
    result_.frame_bytes = offset + layout.getTypeStoreSize(part);
    return IRBuilder<>(entry_, entry_->begin()).CreatePtrAdd(call.getArgOperand(0), code_.getInt64(offset));
  };
  const auto [storage, is_new] = slots_.try_emplace(slot);
  if (is_new) storage->second = make_storage(type, shapes_.of_slot(slot), allocate);
  return storage->second;
}

void Widener::write_to(const Storage& storage, Shape shape, Value* value, Value* condition) {
  const auto put = [&](Value* address, Value* contents) {
    const Align alignment = alignment_of(contents->getType(), function_.getDataLayout());
    if (condition)
      contents = blend(condition, contents, code_.CreateAlignedLoad(contents->getType(), address, alignment));
    code_.CreateAlignedStore(contents, address, alignment);
  };
  put(storage.whole, shape.is_uniform() ? scalar(value) : vector(value));
  if (!storage.holds) return;
  const Strided known = strided(value);
  for (const auto [address, start] : zip(storage.starts, known.starts)) put(address, start);
  put(storage.holds, known.holds);
}

void Widener::read_from(const Storage& storage, const Instruction& into) {
  const auto get = [&](Type* type, Value* address) {
    return code_.CreateAlignedLoad(type, address, alignment_of(type, function_.getDataLayout()));
  };
  if (shapes_.of(&into).is_uniform()) {
    scalars_[&into] = get(into.getType(), storage.whole);
    return;
  }
  define_vector(&into, get(wide_type(into.getType()), storage.whole));
  if (!storage.holds) return;
  Strided known{{}, get(code_.getInt1Ty(), storage.holds)};
  for (Value* address : storage.starts) known.starts.push_back(get(into.getType(), address));
  strided_[&into] = known;
}

}  // namespace kbt::lanes
