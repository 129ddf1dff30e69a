#include "compile/lanes/strides.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/CheckedArithmetic.h>

namespace kbt::lanes {

using namespace llvm;
using namespace PatternMatch;

namespace {

using Kind = Shape::Kind;
using Stride = std::optional<std::int64_t>;  // Empty for a value that has no stride.

// A guess must be able to hold for this many lanes.
constexpr std::int64_t kFewestLanes = 16;

Stride stride_of_quotient(const Instruction& instruction, std::int64_t stride) {
  const Stride divisor = constant_divisor(instruction);
  if ((stride < 0 && !instruction.isShift()) || (divisor && *divisor <= 0)) return {};
  if (divisor && stride % *divisor == 0) return is_remainder(instruction) ? 0 : stride / *divisor;
  if (divisor && *divisor < std::abs(stride) * kFewestLanes) return {};
  return is_remainder(instruction) ? stride : 0;
}

// The bits in which lanes may differ must all be kept, or for `and` all be cleared. Operand `side` has the stride.
Stride stride_of_bitwise(const Instruction& instruction, unsigned side, std::int64_t stride) {
  const Stride mask = constant_operand(instruction, 1 - side);
  if (!mask) return stride;
  const std::int64_t differing = (std::abs(stride) * kFewestLanes - 1) & -(stride & -stride);
  if (instruction.getOpcode() != Instruction::And) return (*mask & differing) == 0 ? stride : Stride();
  return (*mask & differing) == differing ? stride : (*mask & differing) == 0 ? Stride(0) : Stride();
}

Stride stride_of_address(const GetElementPtrInst& address, ArrayRef<Shape> operands) {
  Stride sum = operands[0].stride;
  unsigned k = 1;
  for (auto step = gep_type_begin(address); sum && step != gep_type_end(address); ++step, ++k) {
    if (operands[k].is_uniform()) continue;
    // A narrower subscript is extended, which may wrap.
    if (!address.getOperand(k)->getType()->isIntegerTy(64)) return {};
    sum = checkedMulAdd<std::int64_t>(
        operands[k].stride, static_cast<std::int64_t>(step.getSequentialElementStride(address.getDataLayout())), *sum);
  }
  return sum;
}

// The stride of an instruction whose operands are all linear, and at least one of which has a stride.
Stride stride_of(const Instruction& instruction, ArrayRef<Shape> operands) {
  const std::int64_t left = operands[0].stride, right = operands.size() > 1 ? operands[1].stride : 0;
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return stride_of_address(*address, operands);
  if (is_sum(instruction)) return left + right;
  if (match(&instruction, m_Not(m_Value()))) return -left - right;
  const bool has_one_stride = left == 0 || right == 0;
  if (isa<MinMaxIntrinsic>(instruction)) return has_one_stride ? left + right : Stride();
  if (instruction.isBitwiseLogicOp())
    return has_one_stride ? stride_of_bitwise(instruction, left == 0, left + right) : Stride();
  switch (instruction.getOpcode()) {
    case Instruction::Sub:
      return left - right;
    case Instruction::Mul:
    case Instruction::Shl:
      if (const Stride factor = constant_divisor(instruction)) return checkedMul(left, *factor);
      return {};
    case Instruction::LShr:
    case Instruction::AShr:
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem:
      return operands[1].is_uniform() ? stride_of_quotient(instruction, left) : Stride();
    case Instruction::PtrToInt:
      return instruction.getType()->isIntegerTy(64) ? left : Stride();
    case Instruction::IntToPtr:
      return instruction.getOperand(0)->getType()->isIntegerTy(64) ? left : Stride();
    case Instruction::Trunc:
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Freeze:
      return left;
    default:
      return {};
  }
}

// Where one side is a constant, as at the edge of a clamp, the guess is that all lanes take the other.
Stride stride_of_choice(ArrayRef<Shape> operands) {
  const auto [condition, chosen, other] = std::tuple(operands[0], operands[1], operands[2]);
  if (!chosen.is_linear() || !other.is_linear()) return {};
  if (chosen.stride == other.stride) return chosen.stride != 0 || condition.is_flat() ? chosen.stride : Stride();
  return chosen.stride == 0 || other.stride == 0 ? chosen.stride + other.stride : Stride();
}

bool is_logic(const Instruction& instruction) {
  return match(&instruction, m_CombineOr(m_LogicalOp(m_Value(), m_Value()), m_Not(m_Value())));
}

}  // namespace

std::optional<std::int64_t> constant_operand(const Instruction& instruction, unsigned k) {
  const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(k));
  return constant ? constant->getValue().trySExtValue() : Stride();
}

std::optional<std::int64_t> constant_divisor(const Instruction& instruction) {
  const Stride operand = constant_operand(instruction, 1);
  if (!operand || !instruction.isShift()) return operand;
  return *operand >= 0 && *operand < 62 ? Stride(std::int64_t{1} << *operand) : Stride();
}

bool is_remainder(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::URem || instruction.getOpcode() == Instruction::SRem;
}

bool is_sum(const Instruction& instruction) { return match(&instruction, m_AddLike(m_Value(), m_Value())); }

Shape shape_from_operands(const Instruction& instruction, ArrayRef<Shape> operands) {
  Type* type = instruction.getType();
  const unsigned bits = type->isPointerTy() ? 64 : type->isIntegerTy() ? type->getIntegerBitWidth() : 0;
  const auto all_are = [&](bool (Shape::*test)() const) { return all_of(operands, std::mem_fn(test)); };
  const bool is_arithmetic =
      isa<BinaryOperator, CastInst, ICmpInst, SelectInst, GetElementPtrInst, FreezeInst, MinMaxIntrinsic>(instruction);
  if (bits == 0 || bits > 64 || !is_arithmetic || is_contained(operands, Shape::varying())) return Shape::varying();
  // The first lane may be inactive, so its divisor may be 0.
  if (all_are(&Shape::is_flat))
    return instruction.isIntDivRem() && !operands[1].is_uniform() ? Shape::varying() : Shape::strided(0);
  if (bits == 1) {
    const bool compares =
        isa<ICmpInst>(instruction) && instruction.getOperand(0)->getType()->isIntegerTy() && all_are(&Shape::is_linear);
    return compares || is_logic(instruction) ? Shape{Kind::threshold} : Shape::varying();
  }
  const Stride stride = isa<SelectInst>(instruction) ? stride_of_choice(operands)
                        : all_are(&Shape::is_linear) ? stride_of(instruction, operands)
                                                     : Stride();
  // The widest vector must span less than half of the type, so that it can wrap at most once.
  const std::int64_t most = std::int64_t{1} << (std::min(bits, 48U) - 1);
  return stride && *stride > -most && *stride < most && std::abs(*stride) * 64 < most ? Shape::strided(*stride)
                                                                                      : Shape::varying();
}

}  // namespace kbt::lanes
