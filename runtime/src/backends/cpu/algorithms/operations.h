// The whole-array operations on the CPU.
#pragma once

#include "algorithms/operation.h"

namespace kbrt::cpu::algorithms {

void run(const Operation& operation);

// These take aligned rows. They throw KB_ERROR_OUT_OF_MEMORY only before they have written anything.
void perform(const Sort& sort, const Rows& rows);
void perform(const Scan& scan, const Rows& rows);
void perform(const Compact& compact, const Rows& rows);
void perform(const Histogram& histogram, const Rows& rows);
void perform(const TopK& top_k, const Rows& rows);

}  // namespace kbrt::cpu::algorithms
