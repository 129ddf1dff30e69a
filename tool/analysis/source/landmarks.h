// Reads a file's tokens without preprocessing, so that inactive branches are seen too.
#pragma once

#include <vector>

#include "analysis/source/clang.h"
#include "model/source.h"

namespace kbt {

constexpr unsigned kOldestGpu = 750;  // Its __CUDA_ARCH__, as in <kernelbind/emulation/as_device.h>.

struct MacroDefinition {
  std::string name;
  Span rest;  // Its parameters and its replacement.
};

struct Survey {
  std::vector<Landmark> landmarks;
  std::set<std::string> macros;
  std::vector<MacroDefinition> definitions;  // Apart from those that stand for nothing, or for a hint.
  std::set<Span> asserts;
  std::vector<Span> directives;
  std::vector<SharedArray> shared_arrays;
  bool has_global = false;          // Mentions __global__, or has a launch.
  bool has_host_code = false;       // Or anything else that is exported and is no index kernel.
  bool has_our_marks = false;       // Mentions KB_KERNEL or KB_EXPORT.
  bool tests_gpu = false;           // Mentions __CUDA_ARCH__ or __CUDACC__.
  bool tests_architecture = false;  // Compares __CUDA_ARCH__ with a number.
  bool tests_ndebug = false;
  bool mentions_halves = false;
  // The groups, from #if to #endif, that the compilers may resolve in another way than any reading of ours.
  std::vector<Span> uncertain_groups;
  std::vector<Span> nvcc_groups;       // Those that test __NVCC__.
  std::vector<Span> device_groups;     // Those that test __CUDA_ARCH__.
  std::vector<Span> newer_gpu_groups;  // Those that ask for more than the oldest GPU, and have no #else.
};

bool overlaps_any(const std::vector<Span>& groups, Span text);
// Whether one of the groups lies wholly inside the text.
bool encloses_any(const std::vector<Span>& groups, Span text);

Survey survey(const std::string& text, const clang::LangOptions& language);

}  // namespace kbt
