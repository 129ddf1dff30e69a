#include "backends/cpu/algorithms/operations.h"

#include "backends/cpu/algorithms/scratch.h"

namespace kbrt::cpu::algorithms {

void run(const Operation& operation) {
  Rows rows = operation.rows;
  std::array<Scratch, std::tuple_size_v<Rows>> copies;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (rows[k].region.is_aligned(rows[k].alignment)) continue;
    copies[k] = Scratch(rows[k].region.bytes());
    rows[k].region.data = copies[k].as<char>();
    if (rows[k].use != Row::Use::overwritten) copy_in_parallel(rows[k].region, operation.rows[k].region);
  }
  std::visit([&](const auto& kind) { perform(kind, rows); }, operation.kind);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (rows[k].is_written() && rows[k].region != operation.rows[k].region)
      copy_in_parallel(operation.rows[k].region, rows[k].region);
  }
}

}  // namespace kbrt::cpu::algorithms
