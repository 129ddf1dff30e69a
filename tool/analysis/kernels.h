// Finds the kernels of one reading, and imports each.
#pragma once

#include <vector>

#include "analysis/landmarks.h"
#include "analysis/unit.h"

namespace kbt {

struct Reading {
  std::vector<Kernel> kernels;
  std::vector<Definition> definitions;
};

// `surveys` has one for each of the source's files.
Reading import_kernels(const Unit& unit, const std::vector<Survey>& surveys);

}  // namespace kbt
