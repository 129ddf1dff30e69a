// Strided values. For each, scalar code computes the first lane's value, and tests whether the stride that strides.h
// has guessed holds for this vector. The same scalars often decide a comparison for all lanes at once.
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compile/lanes/primitives.h"
#include "compile/lanes/strides.h"
#include "compile/lanes/widener.h"

namespace kbt::lanes {

using namespace llvm;
using namespace PatternMatch;

Strided Widener::strided(Value* value) {
  if (!shapes_.of(value).is_uniform()) return strided_.at(value);
  return {SmallVector<Value*, 2>(form_.parts, scalar(value)), code_.getTrue()};
}

Value* Widener::last_of(Value* start, std::int64_t stride) {
  return code_.CreateAdd(start, ConstantInt::getSigned(start->getType(), stride * (part_width() - 1)));
}

Value* Widener::does_not_wrap(Value* start, std::int64_t stride, bool is_signed) {
  if (stride == 0) return code_.getTrue();
  const unsigned bits = start->getType()->getIntegerBitWidth();
  const APInt span(bits, stride * (part_width() - 1), /*isSigned=*/true);
  const APInt end = stride > 0 ? (is_signed ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits))
                               : (is_signed ? APInt::getSignedMinValue(bits) : APInt::getMinValue(bits));
  const CmpInst::Predicate inside = stride > 0 ? CmpInst::ICMP_ULE : CmpInst::ICMP_UGE;
  return code_.CreateICmp(is_signed ? ICmpInst::getSignedPredicate(inside) : inside, start, code_.getInt(end - span));
}

// Two lines that do not wrap cross at most once, so the first and the last lane speak for all.
Value* Widener::compares_throughout(CmpInst::Predicate predicate, Value* left, Value* right) {
  if (predicate == CmpInst::ICMP_EQ) return code_.getFalse();
  if (predicate == CmpInst::ICMP_NE) {
    return code_.CreateOr(compares_throughout(CmpInst::ICMP_ULT, left, right),
                          compares_throughout(CmpInst::ICMP_UGT, left, right));
  }
  const Strided a = strided(left), b = strided(right);
  const std::int64_t a_stride = shapes_.of(left).stride, b_stride = shapes_.of(right).stride;
  const bool is_signed = CmpInst::isSigned(predicate);
  // Only the end at which the two are closest needs comparing.
  const bool is_last = (ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate)) == (a_stride > b_stride);
  Value* holds = code_.CreateAnd(a.holds, b.holds);
  for (const auto [x, y] : zip(a.starts, b.starts)) {
    Value* compares =
        code_.CreateICmp(predicate, last_of(x, is_last ? a_stride : 0), last_of(y, is_last ? b_stride : 0));
    holds = code_.CreateAnd(
        {holds, does_not_wrap(x, a_stride, is_signed), does_not_wrap(y, b_stride, is_signed), compares});
  }
  return holds;
}

Value* Widener::surely(Value* condition, bool outcome, unsigned depth) {
  constexpr unsigned kDeepest = 6;
  const Shape shape = shapes_.of(condition);
  if (shape.is_flat()) {
    auto [starts, holds] = strided(condition);
    for (Value* start : starts) holds = code_.CreateAnd(holds, outcome ? start : code_.CreateNot(start));
    return code_.CreateFreeze(holds);
  }
  if (!shape.is(Shape::Kind::threshold) || depth > kDeepest) return code_.getFalse();
  if (auto* compare = dyn_cast<ICmpInst>(condition)) {
    return code_.CreateFreeze(compares_throughout(outcome ? compare->getPredicate() : compare->getInversePredicate(),
                                                  compare->getOperand(0), compare->getOperand(1)));
  }
  Value *left = nullptr, *right = nullptr;
  if (match(condition, m_Not(m_Value(left)))) return surely(left, !outcome, depth + 1);
  if (!match(condition, m_LogicalOp(m_Value(left), m_Value(right)))) return code_.getFalse();
  const bool needs_both = match(condition, m_LogicalAnd()) == outcome;
  left = surely(left, outcome, depth + 1);
  right = surely(right, outcome, depth + 1);
  return needs_both ? code_.CreateAnd(left, right) : code_.CreateOr(left, right);
}

Strided Widener::compute_strided(Instruction& instruction) {
  Strided result{{}, code_.getTrue()};
  for (unsigned part = 0; part < form_.parts; ++part)
    result.starts.push_back(start_of(instruction, part, result.holds));
  return result;
}

// Arithmetic that cannot overflow in an active lane is done in the wider type. It then needs no test, and the first
// lane of `if (i > 0) v[i - 1]` does no harm.
Value* Widener::extended_start(Value* value, Type* type, bool is_signed, unsigned part, Value*& holds) {
  const Shape shape = shapes_.of(value);
  auto* operation = dyn_cast<BinaryOperator>(value);
  const bool is_exact =
      operation && !shape.is_flat() &&
      (isa<OverflowingBinaryOperator>(operation)
           ? (is_signed ? operation->hasNoSignedWrap()
                        : operation->hasNoUnsignedWrap() && constant_operand(*operation, 1).value_or(0) >= 0)
           : is_sum(*operation));
  // With two strided operands, a chain of these could double at each step.
  if (is_exact && any_of(operation->operands(), [&](const Use& operand) { return shapes_.of(operand).is_flat(); })) {
    Value* left = extended_start(operation->getOperand(0), type, is_signed, part, holds);
    Value* right = extended_start(operation->getOperand(1), type, is_signed, part, holds);
    return code_.CreateBinOp(is_sum(*operation) ? Instruction::Add : operation->getOpcode(), left, right);
  }
  const Strided narrow = strided(value);
  holds = code_.CreateAnd({holds, narrow.holds, does_not_wrap(narrow.starts[part], shape.stride, is_signed)});
  return code_.CreateIntCast(narrow.starts[part], type, is_signed);
}

Value* Widener::start_of(Instruction& instruction, unsigned part, Value*& holds) {
  const auto require = [&](Value* test) { holds = code_.CreateAnd(holds, test); };
  const auto start = [&](Value* value) {
    const Strided known = strided(value);
    require(known.holds);
    return known.starts[part];
  };
  const auto stride = [&](unsigned k) { return shapes_.of(instruction.getOperand(k)).stride; };
  const std::int64_t own_stride = shapes_.of(&instruction).stride;
  Type* type = instruction.getType();

  if (primitive_of(instruction) == Primitive::lane) return ConstantInt::get(type, std::uint64_t{part} * part_width());
  if (primitive_of(instruction) == Primitive::thread_index) {
    if (!form_.has_even_rows)
      require(code_.CreateICmpUGE(scalar(instruction.getOperand(2)), code_.getInt32(part_width())));
    Value* first = code_.CreateConstGEP1_32(code_.getInt16Ty(), scalar(instruction.getOperand(0)), part * part_width());
    // These bits are all that a start can have, and from that LLVM can decide the tests of `threadIdx.x % 32`.
    const unsigned bits = kMostThreads - (own_stride == 0 ? 1 : part_width());
    return code_.CreateAnd(code_.CreateZExt(code_.CreateLoad(code_.getInt16Ty(), first), type), bits);
  }
  if (isa<SExtInst, ZExtInst>(instruction)) {
    const bool is_signed = isa<SExtInst>(instruction) || instruction.hasNonNeg();
    return extended_start(instruction.getOperand(0), type, is_signed, part, holds);
  }
  if (auto* choice = dyn_cast<SelectInst>(&instruction)) {
    const Strided chosen = strided(choice->getTrueValue()), other = strided(choice->getFalseValue());
    const auto takes = [&](unsigned side) -> Value* {
      if (stride(side) != own_stride) return code_.getFalse();
      Value* is_sure = surely(choice->getCondition(), side == 1);
      if (form_.is_whole || !type->isPointerTy()) return is_sure;
      // A checked subscript is such a choice, and at the end of a row only inactive lanes fail its check.
      return choose(
          is_sure, [&] { return code_.getTrue(); }, [&] { return in_active_lanes(choice->getCondition(), side == 1); });
    };
    Value* takes_first = takes(1);
    Value* takes_second = takes(2);
    require(code_.CreateSelect(takes_first, chosen.holds, code_.CreateLogicalAnd(takes_second, other.holds)));
    if (stride(1) != stride(2)) return (stride(1) == own_stride ? chosen : other).starts[part];
    return code_.CreateSelect(takes_first, chosen.starts[part], other.starts[part]);
  }

  const bool is_flat = all_of(seq(instruction.getNumOperands()), [&](unsigned k) { return stride(k) == 0; });
  const unsigned side = is_flat || stride(0) != 0 ? 0 : 1;  // The operand that has a stride.
  if (auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction); extreme && !is_flat) {
    require(compares_throughout(CmpInst::getNonStrictPredicate(extreme->getPredicate()), extreme->getOperand(side),
                                extreme->getOperand(1 - side)));
    return start(extreme->getOperand(side));
  }
  // The first lane may be inactive, so nothing is promised of its value.
  const auto apply = [&](Value* left, Value* right) {
    return code_.CreateBinOp(is_sum(instruction) ? Instruction::Add : cast<BinaryOperator>(instruction).getOpcode(),
                             left, right);
  };
  if (isa<TruncInst>(instruction)) return code_.CreateTrunc(start(instruction.getOperand(0)), type);
  if (!isa<BinaryOperator>(instruction)) {
    Instruction* copy = copy_with(instruction, start);
    copy->dropPoisonGeneratingAnnotations();
    return copy;
  }

  Value* first = start(instruction.getOperand(side));
  Value* other = start(instruction.getOperand(1 - side));
  Value* result = side == 0 ? apply(first, other) : apply(other, first);
  const unsigned opcode = instruction.getOpcode();
  if (is_flat || is_sum(instruction) || match(&instruction, m_Not(m_Value()))) return result;
  if (instruction.isBitwiseLogicOp()) {
    // No bit that the operation changes may be at or below the highest in which lanes differ, but for the lowest bits,
    // which the stride leaves alone.
    Value* changed = opcode == Instruction::And && own_stride != 0 ? code_.CreateNot(other) : other;
    changed = code_.CreateAnd(changed, ConstantInt::getSigned(type, -(stride(side) & -stride(side))));
    Value* below = code_.CreateAnd(code_.CreateSub(changed, ConstantInt::get(type, 1)), code_.CreateNot(changed));
    require(code_.CreateICmpULE(code_.CreateXor(first, last_of(first, stride(side))), below));
  } else if (instruction.isIntDivRem() || opcode == Instruction::LShr || opcode == Instruction::AShr) {
    const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem || opcode == Instruction::AShr;
    require(does_not_wrap(first, stride(0), is_signed));
    if (is_signed && !instruction.isShift()) require(code_.CreateIsNotNeg(code_.CreateOr(first, other)));
    if (const auto divisor = constant_divisor(instruction); divisor && stride(0) % *divisor == 0) return result;
    if (instruction.isShift()) {
      require(code_.CreateICmpEQ(result, apply(last_of(first, stride(0)), other)));
    } else {
      Value* rest = is_remainder(instruction) ? result : code_.CreateSub(first, code_.CreateMul(result, other));
      require(code_.CreateICmpULT(last_of(rest, stride(0)), other));
    }
  }
  return result;
}

}  // namespace kbt::lanes
