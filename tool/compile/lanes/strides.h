// Guesses which values rise by a fixed stride from lane to lane, so that an address is one load and not a gather.
//
// Few surely do: an int may wrap, a clamped subscript stops at the edge, and `i % n` starts again. So the code that
// widen_strides.cpp writes tests the guess for each vector. A wrong guess costs time, and never changes a result.
#pragma once

#include <cstdint>
#include <optional>

#include "compile/lanes/shapes.h"

namespace kbt::lanes {

// The shape of an instruction that neither reads memory nor is a phi, from those of its operands.
Shape shape_from_operands(const llvm::Instruction& instruction, llvm::ArrayRef<Shape> operands);

std::optional<std::int64_t> constant_operand(const llvm::Instruction& instruction, unsigned k);
// The second operand, if it is a constant. For a shift, the power of two that the shift multiplies or divides by.
std::optional<std::int64_t> constant_divisor(const llvm::Instruction& instruction);
bool is_remainder(const llvm::Instruction& instruction);
// Whether the instruction is an `add`, or an `or` of operands that have no bit in common.
bool is_sum(const llvm::Instruction& instruction);

}  // namespace kbt::lanes
