// Reads a file's tokens without preprocessing, so that inactive branches are seen too.
#pragma once

#include <vector>

#include "analysis/clang.h"
#include "model/source.h"

namespace kbt {

struct Survey {
  std::vector<Landmark> landmarks;
  std::set<std::string> macros;
  std::set<Span> asserts;
  bool tests_gpu = false;           // Mentions __CUDA_ARCH__ or __CUDACC__.
  bool tests_architecture = false;  // Compares __CUDA_ARCH__ with a number.
  bool tests_ndebug = false;
  bool mentions_halves = false;
  // The groups, from #if to #endif, that the compilers may resolve in another way than any reading of ours.
  std::vector<Span> uncertain_groups;
};

Survey survey(const std::string& text, const clang::LangOptions& language);

}  // namespace kbt
