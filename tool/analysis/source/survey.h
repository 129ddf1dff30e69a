// Surveys one of the user's files by its raw tokens. Unlike the AST, these also show the branches of each #if that this
// reading skipped, some of which a real compiler may take. A branch that no compiler takes decides nothing.
#pragma once

#include <vector>

#include "analysis/source/clang.h"
#include "model/source.h"

namespace kbt {

constexpr unsigned kOldestGpu = 750;  // The __CUDA_ARCH__ of <kernelbind/emulation/as_device.h>.

struct MacroDefinition {
  std::string name;
  Span rest;  // Its parameters and its replacement.
};

// A group is the text from an #if to its #endif.
struct Survey {
  std::vector<Landmark> landmarks;
  std::vector<Span> directives;
  std::set<std::string> macros;
  std::vector<MacroDefinition> definitions;  // Of the macros that expand to more than nothing or a hint.
  std::vector<Span> asserts;                 // The word in each `assert(`.
  std::vector<Span> disabled;                // The branches that no build compiles, as under `#if 0`.
  std::map<Span, edit::DynamicSharedArray> shared_arrays;

  bool tests_gpu = false;           // It mentions a macro that tells nvcc from a host compiler.
  bool tests_architecture = false;  // It compares __CUDA_ARCH__ with a number.
  bool tests_ndebug = false;
  bool mentions_halves = false;

  std::vector<Span> uncertain_groups;  // The groups that a compiler may resolve unlike any reading of ours.
  std::vector<Span> nvcc_groups;       // The groups that test __NVCC__.
  std::vector<Span> device_groups;     // The groups that test __CUDA_ARCH__.
  std::vector<Span> newer_gpu_groups;  // The groups that need more than the oldest GPU, and have no #else.

  // What nvcc may read though this reading skipped it: the names there, and whether a directive may bring in others.
  std::set<std::string> names_for_nvcc;
  bool has_directives_for_nvcc = false;
};

// Whether one of the groups lies wholly inside the text.
bool encloses_any(const std::vector<Span>& groups, Span text);

// `is_skipped` says whether the preprocessor skipped the text at an offset, each time that it read the file.
Survey survey(const std::string& text, const clang::LangOptions& language,
              llvm::function_ref<bool(unsigned)> is_skipped);

}  // namespace kbt
