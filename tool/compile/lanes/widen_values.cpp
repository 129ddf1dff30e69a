// Arithmetic and calls of pure functions, a whole vector at a time. Inactive lanes compute rubbish, which nothing
// reads.
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compile/lanes/primitives.h"
#include "compile/lanes/widener.h"
#include "compile/passes/sites.h"

namespace kbt::lanes {

using namespace llvm;

namespace {

// Whether the processor computes the intrinsic without the C library.
bool has_vector_instructions(Intrinsic::ID intrinsic, Isa isa) {
  constexpr std::array kEverywhere{
      Intrinsic::abs,        Intrinsic::smin,       Intrinsic::smax,       Intrinsic::umin,       Intrinsic::umax,
      Intrinsic::sadd_sat,   Intrinsic::ssub_sat,   Intrinsic::uadd_sat,   Intrinsic::usub_sat,   Intrinsic::ctpop,
      Intrinsic::ctlz,       Intrinsic::cttz,       Intrinsic::bswap,      Intrinsic::bitreverse, Intrinsic::fshl,
      Intrinsic::fshr,       Intrinsic::scmp,       Intrinsic::ucmp,       Intrinsic::minnum,     Intrinsic::maxnum,
      Intrinsic::minimum,    Intrinsic::maximum,    Intrinsic::minimumnum, Intrinsic::maximumnum, Intrinsic::fmuladd,
      Intrinsic::is_fpclass, Intrinsic::fptosi_sat, Intrinsic::fptoui_sat, Intrinsic::sqrt,       Intrinsic::fabs,
      Intrinsic::copysign};
  constexpr std::array kFromAvx2{Intrinsic::fma,  Intrinsic::floor,     Intrinsic::ceil,  Intrinsic::trunc,
                                 Intrinsic::rint, Intrinsic::nearbyint, Intrinsic::round, Intrinsic::roundeven};
  return is_contained(kEverywhere, intrinsic) || (isa != Isa::baseline && is_contained(kFromAvx2, intrinsic));
}

bool is_compound(Type* type) { return type->isAggregateType() || type->isVectorTy(); }

}  // namespace

SmallVector<Type*> members_of(Type* type) {
  if (const auto* array = dyn_cast<ArrayType>(type))
    return SmallVector<Type*>(array->getNumElements(), array->getElementType());
  if (const auto* vector = dyn_cast<FixedVectorType>(type))
    return SmallVector<Type*>(vector->getNumElements(), vector->getElementType());
  return SmallVector<Type*>(type->subtypes());
}

bool can_be_widened(Type* type) {
  if (is_compound(type)) return all_of(members_of(type), can_be_widened);
  return type->isVoidTy() || type->isIntOrPtrTy() || type->isFloatTy() || type->isDoubleTy();
}

Type* Widener::wide_type(Type* type) const {
  if (!is_compound(type)) return FixedVectorType::get(type, form_.width);
  SmallVector<Type*> members = members_of(type);
  for (Type*& member : members) member = wide_type(member);
  return StructType::get(type->getContext(), members);
}

Value* Widener::splat(Value* scalar) {
  Type* type = scalar->getType();
  if (!is_compound(type)) return code_.CreateVectorSplat(form_.width, scalar);
  Value* wide = PoisonValue::get(wide_type(type));
  for (unsigned k = 0; k < members_of(type).size(); ++k) {
    Value* member = type->isVectorTy() ? code_.CreateExtractElement(scalar, k) : code_.CreateExtractValue(scalar, k);
    wide = code_.CreateInsertValue(wide, splat(member), k);
  }
  return wide;
}

Value* Widener::blend(Value* condition, Value* chosen, Value* other) {
  if (!chosen->getType()->isStructTy() || !condition->getType()->isVectorTy())
    return code_.CreateSelect(condition, chosen, other);
  Value* result = chosen;
  for (unsigned k = 0; k < chosen->getType()->getStructNumElements(); ++k) {
    Value* member = blend(condition, code_.CreateExtractValue(chosen, k), code_.CreateExtractValue(other, k));
    result = code_.CreateInsertValue(result, member, k);
  }
  return result;
}

Value* Widener::slice(Value* vector, unsigned first, unsigned count) {
  return code_.CreateShuffleVector(vector, createSequentialMask(first, count, 0));
}

Value* Widener::bits_of(Value* mask) {
  return code_.CreateBitCast(mask, code_.getIntNTy(cast<FixedVectorType>(mask->getType())->getNumElements()));
}

bool Widener::is_true(const Value* value) { return isa<Constant>(value) && cast<Constant>(value)->isAllOnesValue(); }

void Widener::note(const Instruction& instruction, const std::string& message) {
  const Note found{users_place(instruction), message};
  if (!found.location.file.empty() && !is_contained(result_.notes, found)) result_.notes.push_back(found);
}

Value* Widener::scalar(Value* value) const { return isa<Instruction>(value) ? scalars_.at(value) : value; }

void Widener::define_vector(const Value* value, Value* vector) {
  vectors_[value] = vector;
  made_.push_back(value);
}

Value* Widener::vector(Value* value) {
  if (Value* known = vectors_.lookup(value)) return known;
  const Shape shape = shapes_.of(value);
  Value* made = nullptr;
  if (shape.is_uniform()) {
    made = splat(scalar(value));
  } else if (shape.is(Shape::Kind::strided) && is_true(strided(value).holds)) {
    Type* type = value->getType();
    SmallVector<Constant*> steps;
    for (unsigned lane = 0; lane < form_.width; ++lane)
      steps.push_back(ConstantInt::getSigned(type->isPointerTy() ? code_.getInt64Ty() : type,
                                             shape.stride * (lane % part_width())));
    SmallVector<Value*> starts = strided(value).starts;
    for (Value*& start : starts) start = code_.CreateVectorSplat(part_width(), start);
    made = starts.size() > 1 ? concatenateVectors(code_, starts) : starts.front();
    made = type->isPointerTy() ? code_.CreatePtrAdd(made, ConstantVector::get(steps))
                               : code_.CreateAdd(made, ConstantVector::get(steps));
  } else {
    made = compute_vector(*cast<Instruction>(value));
  }
  define_vector(value, made);
  return made;
}

Instruction* Widener::copy_with(const Instruction& instruction, function_ref<Value*(Value*)> operand) {
  Instruction* copy = instruction.clone();
  for (Use& use : copy->operands()) use.set(operand(use.get()));
  // What one thread's accesses cannot alias, another lane's may.
  copy->dropUnknownNonDebugMetadata();
  return code_.Insert(copy);
}

void Widener::write_instruction(Instruction& instruction) {
  const Shape shape = shapes_.of(&instruction);
  auto* call = dyn_cast<CallInst>(&instruction);
  const auto active_or = [&](Value* value) {
    return blend(mask_, vector(value), splat(Constant::getNullValue(value->getType())));
  };
  switch (primitive_of(instruction)) {
    case Primitive::in_step:
    case Primitive::meet:
    case Primitive::needs_lock_step:
      return;
    case Primitive::expect:
      return give_up_unless(in_all_lanes(call->getArgOperand(0), constant_argument(*call, 1) != 0));
    case Primitive::agreed:
      scalars_[call] = in_all_lanes(call->getArgOperand(0), true);
      choose(scalar(call), nullptr, [&]() -> Value* {
        give_up_unless(in_all_lanes(call->getArgOperand(0), false));
        return nullptr;
      });
      return;
    case Primitive::give_up:
      return give_up_unless(code_.getFalse());
    case Primitive::ballot:
      scalars_[call] =
          code_.CreateZExt(bits_of(code_.CreateFreeze(active_or(call->getArgOperand(0)))), call->getType());
      return;
    case Primitive::any_bits:
      scalars_[call] = shapes_.of(call->getArgOperand(0)).is_uniform()
                           ? scalar(call->getArgOperand(0))
                           : code_.CreateOrReduce(active_or(call->getArgOperand(0)));
      return;
    case Primitive::permute:
      if (!shape.is_uniform()) return define_vector(call, widen_permute(*call));
      scalars_[call] = code_.CreateExtractElement(active_or(call->getArgOperand(0)), scalar(call->getArgOperand(1)));
      return;
    case Primitive::save:
      return write_to(storage_of_slot(*call, call->getArgOperand(2)->getType()),
                      shapes_.of_slot(constant_argument(*call, 1)), call->getArgOperand(2));
    case Primitive::reload:
      return read_from(storage_of_slot(*call, call->getType()), *call);
    default:
      break;
  }

  if (auto* variable = dyn_cast<AllocaInst>(&instruction)) {
    AllocaInst* copy = new_variable(variable->getAllocatedType());
    copy->setAlignment(variable->getAlign());
    scalars_[variable] = copy;
  } else if (shape.is_uniform()) {
    scalars_[&instruction] = copy_with(instruction, [&](Value* operand) { return scalar(operand); });
  } else if (shape.is(Shape::Kind::strided)) {
    const Strided known = compute_strided(instruction);
    strided_[&instruction] = known;
  } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    widen_store(*store);
  } else if (shape.is(Shape::Kind::varying)) {
    define_vector(&instruction, compute_vector(instruction));
  }
}

Value* Widener::compute_vector(Instruction& instruction) {
  if (auto* load = dyn_cast<LoadInst>(&instruction)) return widen_load(*load);
  if (auto* call = dyn_cast<CallInst>(&instruction)) return widen_call(*call);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction); update && combine_atomic(*update)) return nullptr;
    note(instruction, "an atomic operation runs for one lane at a time");
    return for_each_lane(instruction);
  }
  if (is_compound(instruction.getType()) || is_compound(instruction.getOperand(0)->getType()))
    return widen_aggregate(instruction);
  if (instruction.isIntDivRem()) return widen_division(instruction);
  if (instruction.getOpcode() == Instruction::FRem) {
    note(instruction, "a floating-point remainder is taken for one lane at a time");
    return for_each_lane(instruction);
  }

  // An address's uniform parts stay scalars, from which the processor's gathers start.
  const auto operand = [&](unsigned k) {
    Value* value = instruction.getOperand(k);
    const bool stays = isa<GetElementPtrInst>(instruction) || (isa<SelectInst>(instruction) && k == 0);
    return stays && shapes_.of(value).is_uniform() ? scalar(value) : vector(value);
  };
  const SmallVector<Value*> operands(map_range(seq(instruction.getNumOperands()), operand));
  Instruction* copy = instruction.clone();
  copy->dropUnknownNonDebugMetadata();
  copy->mutateType(wide_type(instruction.getType()));
  for (const auto [k, value] : enumerate(operands)) copy->setOperand(k, value);
  code_.Insert(copy);
  // A shuffle is one instruction only if its lanes are known by now.
  Constant* known = ConstantFoldInstruction(copy, function_.getDataLayout());
  return known ? static_cast<Value*>(known) : copy;
}

Value* Widener::widen_aggregate(Instruction& instruction) {
  const auto operand = [&](unsigned k) { return vector(instruction.getOperand(k)); };
  const auto* element = dyn_cast<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
  const bool is_member = element && element->getZExtValue() < members_of(instruction.getOperand(0)->getType()).size();
  if (const auto* extract = dyn_cast<ExtractValueInst>(&instruction))
    return code_.CreateExtractValue(operand(0), extract->getIndices());
  if (const auto* insert = dyn_cast<InsertValueInst>(&instruction))
    return code_.CreateInsertValue(operand(0), operand(1), insert->getIndices());
  if (isa<ExtractElementInst>(instruction) && is_member)
    return code_.CreateExtractValue(operand(0), element->getZExtValue());
  if (isa<InsertElementInst>(instruction) && is_member)
    return code_.CreateInsertValue(operand(0), operand(1), element->getZExtValue());
  return for_each_lane(instruction);
}

// x86 has no vector division of integers. A double holds a quotient of 32-bit ones closely enough to be truncated.
Value* Widener::widen_division(Instruction& division) {
  const auto operation = static_cast<Instruction::BinaryOps>(division.getOpcode());
  const auto* constant = dyn_cast<ConstantInt>(division.getOperand(1));
  const bool is_narrow = division.getType()->getIntegerBitWidth() <= 32;
  if (!is_narrow && !(constant && constant->getValue().isPowerOf2())) {
    if (shapes_.of(&division).is(Shape::Kind::varying)) note(division, "a 64-bit division runs for one lane at a time");
    return for_each_lane(division);
  }
  Value* dividend = vector(division.getOperand(0));
  Value* divisor = vector(division.getOperand(1));
  if (constant) return code_.CreateBinOp(operation, code_.CreateFreeze(dividend), divisor);

  const bool is_signed = operation == Instruction::SDiv || operation == Instruction::SRem;
  const auto widened = [&](Value* value) {
    return code_.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                            wide_type(code_.getDoubleTy()));
  };
  Value* exact = code_.CreateFDiv(widened(dividend), widened(divisor));
  Value* quotient = code_.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, exact, dividend->getType());
  if (operation == Instruction::SDiv || operation == Instruction::UDiv) return quotient;
  return code_.CreateSub(dividend, code_.CreateMul(quotient, divisor));
}

Value* Widener::widen_call(CallInst& call) {
  if (primitive_of(call) == Primitive::thread_index) {
    Value* row = code_.CreateAlignedLoad(wide_type(code_.getInt16Ty()), scalar(call.getArgOperand(0)), Align(2));
    return code_.CreateZExt(row, wide_type(call.getType()));
  }
  if (const Intrinsic::ID intrinsic = call.getIntrinsicID();
      has_vector_instructions(intrinsic, form_.isa) && !is_compound(call.getType())) {
    SmallVector<Value*> arguments;
    for (const auto [k, argument] : enumerate(call.args()))
      arguments.push_back(call.paramHasAttr(k, Attribute::ImmArg) ? argument.get() : vector(argument));
    return code_.CreateIntrinsic(wide_type(call.getType()), intrinsic, arguments);
  }
  if (Value* result = widen_maths(call)) return result;

  const Function* callee = call.getCalledFunction();
  if (!callee) {
    note(call, "a call through a pointer runs for one lane at a time");
  } else if (!call.hasFnAttr(Attribute::Cold) && !call.doesNotReturn() && !callee->getName().starts_with("kb_")) {
    StringRef name = callee->getName();
    ItaniumPartialDemangler demangler;
    const std::unique_ptr<char, decltype(&std::free)> base(
        demangler.partialDemangle(name.str().c_str()) ? nullptr : demangler.getFunctionBaseName(nullptr, nullptr),
        std::free);
    if (name.consume_front("llvm.")) name = name.split('.').first;
    note(call, "'" + (base ? StringRef(base.get()) : name).str() + "' runs for one lane at a time");
  }
  return for_each_lane(call);
}

// Calls the widest vector form that passes/vector_math.cpp has offered, as often as it takes. Null if there is none.
Value* Widener::widen_maths(CallInst& call) {
  unsigned lanes = 0;
  Function* form = nullptr;
  for (const VFInfo& offer : VFDatabase::getMappings(call)) {
    const unsigned count = offer.Shape.VF.getFixedValue();
    if (count <= lanes || count > form_.width) continue;
    lanes = count;
    form = function_.getParent()->getFunction(offer.VectorName);
  }
  if (!form) return nullptr;

  // Rubbish in an inactive lane could send the whole vector down the library's slow path.
  SmallVector<Value*> arguments;
  for (Value* argument : call.args())
    arguments.push_back(blend(mask_, vector(argument), splat(ConstantFP::get(argument->getType(), 0.5))));
  SmallVector<Value*> results;
  for (unsigned first = 0; first < form_.width; first += lanes) {
    const SmallVector<Value*> slices(map_range(arguments, [&](Value* each) { return slice(each, first, lanes); }));
    CallInst* part = code_.CreateCall(form, slices);
    part->setCallingConv(form->getCallingConv());
    results.push_back(part);
  }
  return results.size() > 1 ? concatenateVectors(code_, results) : results.front();
}

}  // namespace kbt::lanes
