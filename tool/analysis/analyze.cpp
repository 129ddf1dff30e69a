#include "analysis/analyze.h"

#include "analysis/amp/repair.h"
#include "analysis/classify.h"
#include "analysis/dialect/c_sources.h"
#include "analysis/index/range.h"
#include "analysis/merge.h"
#include "analysis/read.h"
#include "analysis/values/named_constants.h"

namespace kbt {
namespace {

// The values of __CUDA_ARCH__ with which the source may read differently than on the CPU.
std::vector<unsigned> architectures(const Contents& contents) {
  constexpr unsigned kFutureGpu = 9990;
  if (contents.tests_architecture) return {kOldestGpu, kFutureGpu};
  if (contents.tests_gpu) return {kOldestGpu};
  return {};
}

struct Attempt {
  std::optional<Source> source;  // Empty if it does not compile.
  Diagnostics diagnostics;
};

Attempt analyze_as(const Input& input, Contents contents, const Links& links) {
  const RepairedFiles repaired = contents.is_amp ? repair_amp(input, contents) : RepairedFiles();
  Attempt result;
  const auto setup = [&](Side side, unsigned architecture) {
    return ParseSetup{contents, repaired, side, architecture, {}, links};
  };
  const Side first = contents.tests_gpu ? Side::cpu : Side::both;
  Outcome outcome = read(input, setup(first, 0), result.diagnostics);
  if (outcome.needs_host_code) {
    contents.has_host_code = true;
    outcome = read(input, setup(first, 0), result.diagnostics = {});
  }
  if (outcome.needs_old_cuda) {
    contents.has_old_cuda = true;
    outcome = read(input, setup(first, 0), result.diagnostics = {});
  }
  if (!outcome.source) return result;
  outcome.source->constants = read_constants(input, setup(first, 0), result.diagnostics);
  for (const unsigned architecture : architectures(contents)) {
    std::optional<Source> for_gpu = read(input, setup(Side::gpu, architecture), result.diagnostics).source;
    if (!for_gpu || result.diagnostics.error_count() > 0) continue;
    for_gpu->constants = read_constants(input, setup(Side::gpu, architecture), result.diagnostics);
    merge(*outcome.source, *for_gpu, result.diagnostics);
  }
  check_ranges(*outcome.source, result.diagnostics);
  result.source = std::move(outcome.source);
  return result;
}

}  // namespace

Input prepare(Input input, Diagnostics& diagnostics) {
  input.contents = classify(input, diagnostics);
  if (input.path.ends_with(".c") && !input.contents.has_kernels) repair_c(input, input.mended);
  return input;
}

Source analyze(const Input& input, const Links& links, Diagnostics& diagnostics) {
  Contents contents = input.contents;
  contents.has_host_code |= !links.needed.empty();
  Attempt best = analyze_as(input, contents, links);
  // Visual C++'s dialect takes some names and rules from standard C++, so only a source that needs it gets it.
  if (!best.source && contents.has_host_code) {
    contents.is_microsoft = true;
    Attempt other = analyze_as(input, contents, links);
    if (other.source || other.diagnostics.error_count() < best.diagnostics.error_count()) best = std::move(other);
  }
  for (Diagnostic& diagnostic : best.diagnostics.distinct()) diagnostics.add(std::move(diagnostic));
  return std::move(best.source).value_or(Source());
}

}  // namespace kbt
