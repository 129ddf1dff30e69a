// What has no vector form runs in a loop over the active lanes, lowest first, so that the code stays as short as its
// source. This file also has the operations that take a value from another lane.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compile/lanes/addresses.h"
#include "compile/lanes/widener.h"

namespace kbt::lanes {

using namespace llvm;

namespace {

// A vector of narrow or odd integers is packed in memory, so it is spilled as one of these.
Type* spilled_type(Type* type) {
  return type->isIntegerTy()
             ? IntegerType::get(type->getContext(), std::max<unsigned>(8, PowerOf2Ceil(type->getIntegerBitWidth())))
             : type;
}

// Calls `visit` with the indices and the type of each number in a type.
void each_leaf(Type* type, function_ref<void(ArrayRef<unsigned>, Type*)> visit, SmallVector<unsigned> path = {}) {
  if (!type->isAggregateType() && !type->isVectorTy()) return visit(path, type);
  path.push_back(0);
  for (Type* member : members_of(type)) {
    each_leaf(member, visit, path);
    ++path.back();
  }
}

Value* leaf_of(IRBuilderBase& code, Value* whole, ArrayRef<unsigned> path) {
  for (const unsigned k : path)
    whole = whole->getType()->isVectorTy() ? code.CreateExtractElement(whole, k) : code.CreateExtractValue(whole, k);
  return whole;
}

Value* with_leaf(IRBuilderBase& code, Value* whole, ArrayRef<unsigned> path, Value* leaf) {
  if (path.empty()) return leaf;
  Value* member = with_leaf(code, leaf_of(code, whole, path.front()), path.drop_front(), leaf);
  return whole->getType()->isVectorTy() ? code.CreateInsertElement(whole, member, path.front())
                                        : code.CreateInsertValue(whole, member, path.front());
}

Value* resized(IRBuilderBase& code, Value* value, Type* type) {
  return type->isIntOrIntVectorTy() ? code.CreateZExtOrTrunc(value, type) : value;
}

}  // namespace

// Returns memory for a vector whose lanes a loop takes one by one. All such loops share it, as it holds nothing
// between them.
AllocaInst* Widener::spill_area(Type* element, DenseMap<Type*, unsigned>& in_use) {
  Type* type = wide_type(spilled_type(element));
  AllocaInst*& area = spill_areas_[{type, in_use[type]++}];
  if (!area) area = new_variable(type);
  return area;
}

Value* Widener::for_each_lane(Instruction& instruction) {
  DenseMap<Type*, unsigned> in_use;
  DenseMap<Value*, SmallVector<AllocaInst*, 1>> areas;
  const auto is_computed = [&](Value* value) {
    return form_.parts == 1 && shapes_.of(value).is_linear() && is_true(strided(value).holds);
  };
  for (Value* operand : instruction.operands()) {
    if (shapes_.of(operand).is_uniform() || is_computed(operand) || areas.contains(operand)) continue;
    Value* wide = vector(operand);
    each_leaf(operand->getType(), [&](ArrayRef<unsigned> path, Type* type) {
      AllocaInst* area = areas[operand].emplace_back(spill_area(type, in_use));
      code_.CreateAlignedStore(resized(code_, leaf_of(code_, wide, path), area->getAllocatedType()), area,
                               area->getAlign());
    });
  }

  Value* active = code_.CreateZExt(bits_of(mask_), code_.getInt64Ty());
  BasicBlock* before = code_.GetInsertBlock();
  BasicBlock* loop = new_block();
  code_.CreateBr(loop);
  code_.SetInsertPoint(loop);
  // The folder must not see the phi before it has both of its values.
  PHINode* left = code_.CreatePHI(code_.getInt64Ty(), 2);
  IRBuilder<> plain(loop);
  Value* rest = plain.CreateAnd(left, plain.CreateSub(left, plain.getInt64(1)));
  Value* has_more = plain.CreateIsNotNull(rest);
  left->addIncoming(active, before);
  left->addIncoming(rest, loop);
  Value* lane = code_.CreateBinaryIntrinsic(Intrinsic::cttz, left, code_.getTrue());
  const auto element = [&](AllocaInst* area) {
    return code_.CreateGEP(area->getAllocatedType()->getScalarType(), area, lane);
  };

  Instruction* one = copy_with(instruction, [&](Value* operand) {
    const Shape shape = shapes_.of(operand);
    if (shape.is_uniform()) return scalar(operand);
    if (is_computed(operand)) {
      Value* start = strided(operand).starts.front();
      Value* offset = code_.CreateMul(lane, code_.getInt64(shape.stride));
      return start->getType()->isPointerTy() ? code_.CreatePtrAdd(start, offset)
                                             : code_.CreateAdd(start, code_.CreateTrunc(offset, start->getType()));
    }
    Value* value = PoisonValue::get(operand->getType());
    AllocaInst** area = areas[operand].begin();
    each_leaf(operand->getType(), [&](ArrayRef<unsigned> path, Type* type) {
      value =
          with_leaf(code_, value, path, resized(code_, code_.CreateLoad(spilled_type(type), element(*area++)), type));
    });
    return value;
  });
  SmallVector<AllocaInst*> results;
  const bool has_result = !instruction.use_empty();
  if (has_result) {
    each_leaf(instruction.getType(), [&](ArrayRef<unsigned> path, Type* type) {
      AllocaInst* area = results.emplace_back(spill_area(type, in_use));
      code_.CreateStore(resized(code_, leaf_of(code_, one, path), spilled_type(type)), element(area));
    });
  }
  // An update of shared memory need not be atomic, because one core runs the whole block.
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(one) && is_shared(instruction.getOperand(0)))
    isa<AtomicRMWInst>(one) ? lowerAtomicRMWInst(cast<AtomicRMWInst>(one))
                            : lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(one));

  BasicBlock* after = new_block();
  LLVMContext& context = code_.getContext();
  MDNode* hints =
      MDNode::getDistinct(context, {nullptr, MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"))});
  hints->replaceOperandWith(0, hints);
  code_.CreateCondBr(has_more, loop, after)->setMetadata(LLVMContext::MD_loop, hints);
  code_.SetInsertPoint(after);
  if (!has_result) return nullptr;

  Value* wide = PoisonValue::get(wide_type(instruction.getType()));
  AllocaInst** area = results.begin();
  each_leaf(instruction.getType(), [&](ArrayRef<unsigned> path, Type* type) {
    Value* spilled = code_.CreateAlignedLoad((*area)->getAllocatedType(), *area, (*area)->getAlign());
    wide = with_leaf(code_, wide, path, resized(code_, spilled, wide_type(type)));
    ++area;
  });
  return wide;
}

// Where all lanes update one integer and none looks at its old value, one atomic operation does for them all.
bool Widener::combine_atomic(AtomicRMWInst& update) {
  Intrinsic::ID reduction = Intrinsic::not_intrinsic;
  Constant* neutral = Constant::getNullValue(update.getType());
  switch (update.getOperation()) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
      reduction = Intrinsic::vector_reduce_add;
      break;
    case AtomicRMWInst::Or:
      reduction = Intrinsic::vector_reduce_or;
      break;
    case AtomicRMWInst::Xor:
      reduction = Intrinsic::vector_reduce_xor;
      break;
    default:
      return false;
  }
  if (!update.use_empty() || !shapes_.of(update.getPointerOperand()).is_uniform()) return false;
  Value* parts = blend(mask_, vector(update.getValOperand()), splat(neutral));
  Value* all = code_.CreateIntrinsic(update.getType(), reduction, parts);
  code_.CreateAtomicRMW(update.getOperation(), scalar(update.getPointerOperand()), all, update.getAlign(),
                        update.getOrdering());
  return true;
}

Value* Widener::in_last_lane(Value* value) {
  if (shapes_.of(value).is_uniform()) return scalar(value);
  Value* bits = code_.CreateZExt(bits_of(mask_), code_.getInt64Ty());
  Value* lane = code_.CreateXor(code_.CreateBinaryIntrinsic(Intrinsic::ctlz, bits, code_.getTrue()), 63);
  return code_.CreateExtractElement(vector(value), lane);
}

Value* Widener::widen_permute(CallInst& call) {
  Type* type = wide_type(call.getType());
  Value* values = blend(mask_, vector(call.getArgOperand(0)), Constant::getNullValue(type));
  Value* sources = vector(call.getArgOperand(1));
  if (auto* known = dyn_cast<Constant>(sources))
    return code_.CreateShuffleVector(values, PoisonValue::get(type), known);
  sources = code_.CreateAnd(code_.CreateFreeze(sources), form_.width - 1);
  if (form_.isa == Isa::avx512) {
    const auto half = [&](unsigned first) -> Value* {
      return code_.CreateIntrinsic(Intrinsic::x86_avx512_vpermi2var_d_512,
                                   {slice(values, 0, 16), slice(sources, first, 16), slice(values, 16, 16)});
    };
    return concatenateVectors(code_, {half(0), half(16)});
  }
  DenseMap<Type*, unsigned> in_use;
  AllocaInst* area = spill_area(call.getType(), in_use);
  code_.CreateAlignedStore(values, area, area->getAlign());
  return code_.CreateMaskedGather(type, code_.CreateGEP(call.getType(), area, sources), Align(4));
}

}  // namespace kbt::lanes
