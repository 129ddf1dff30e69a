// Runs Clang once, in this process and into memory. Several threads may do so at a time.
#pragma once

#include <string>
#include <vector>

#include "compile/cache.h"
#include "model/lane_report.h"

namespace kbt {

struct ClangRun {
  std::string product;
  Digests inputs;                         // Each file that was read.
  std::vector<std::vector<Note>> errors;  // Each is an error and then its notes, at #line's places.
  std::string missing_header;
  std::vector<LaneReport> lane_reports;
};

// What a run is to make. For `lane_reports` it stops once the kernels have been widened.
enum class Product { code, precompiled_header, lane_reports };

// set_up_llvm must have run. `command` is for Clang's driver, and the code is PTX for a GPU and else an object. The
// cache only hashes files. If there is a `text`, Clang reads it in the place of the command's input.
ClangRun run_clang(const std::vector<std::string>& command, Product product, Cache& cache, std::string_view text = {});

}  // namespace kbt
