// Adds our passes to LLVM's own.
#pragma once

#include <vector>

#include "model/lane_report.h"

namespace llvm {
class PassBuilder;
}

namespace kbt {

// The passes add to `errors`, in the form of ClangRun::errors. If `only_reports` is not null, they fill it in and then
// drop all code, so that nothing more is compiled.
void add_passes(llvm::PassBuilder& builder, std::vector<std::vector<Note>>& errors,
                std::vector<LaneReport>* only_reports);

}  // namespace kbt
