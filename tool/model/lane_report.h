// What the built-in compiler made of a kernel for the CPU. `explain` prints it.
#pragma once

#include <array>
#include <vector>

#include "model/diagnostic.h"

namespace kbt {

struct LaneReport {
  std::string name;  // The kernel's name, with its template arguments but no namespace.
  Location kernel;
  std::array<unsigned, 3> widths{};  // Lanes with SSE2, AVX2 and AVX-512. If all are 0, a note says why.
  bool runs_as_warps = false;
  std::vector<Note> notes;  // The lines that are slower than a vector could be.

  bool operator==(const LaneReport&) const = default;
};

}  // namespace kbt
