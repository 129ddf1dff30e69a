#include "analysis/analyze.h"

#include "analysis/amp/repair.h"
#include "analysis/classify.h"
#include "analysis/index/range.h"
#include "analysis/merge.h"
#include "analysis/read.h"

namespace kbt {
namespace {

// The values of __CUDA_ARCH__ with which the source may read differently than on the CPU.
std::vector<unsigned> architectures(const Contents& contents) {
  constexpr unsigned kFutureGpu = 9990;
  if (contents.tests_architecture) return {kOldestGpu, kFutureGpu};
  if (contents.tests_gpu) return {kOldestGpu};
  return {};
}

}  // namespace

Source analyze(const Invocation& invocation, const Selection& selection, const std::string& path,
               const std::string& root, Diagnostics& diagnostics) {
  // Clang would take a path that starts with a dash for a flag.
  const Input input{invocation, selection, path.starts_with('-') ? "./" + path : path, root};
  const int errors = diagnostics.error_count();

  const Contents contents = classify(input);
  const RepairedFiles repaired = contents.is_amp ? repair_amp(input, contents) : RepairedFiles();
  std::optional<Source> source =
      read(input, {contents, repaired, contents.tests_gpu ? Side::cpu : Side::both}, diagnostics);
  if (!source) return {};
  for (const unsigned architecture : architectures(contents)) {
    const std::optional<Source> for_gpu = read(input, {contents, repaired, Side::gpu, architecture}, diagnostics);
    if (for_gpu && diagnostics.error_count() == errors) merge(*source, *for_gpu, diagnostics);
  }
  check_ranges(*source, diagnostics);
  return std::move(*source);
}

}  // namespace kbt
