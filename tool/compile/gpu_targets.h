// Which GPUs a source is compiled for. Each target gets a PTX text, and the runtime loads the newest that a GPU can
// run.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace kbt {

struct GpuTarget {
  int capability;    // 90 for compute capability 9.0.
  std::string name;  // "90", or "90a" with the instructions that only this capability has.
  int ptx_version;   // 78 for PTX 7.8: the oldest that we can use, so that old drivers load the text.

  auto operator<=>(const GpuTarget&) const = default;
};

GpuTarget oldest_gpu_target();
// The target that an entry of --cuda-architectures names, such as 80 or 90-real.
std::optional<GpuTarget> find_gpu_target(std::string_view entry);
std::string known_gpu_targets();

// The targets that have an instruction for something that `ptx` does in software.
std::set<GpuTarget> faster_targets(std::string_view ptx);
// The targets that may take other branches than the oldest does, in a source that compares __CUDA_ARCH__.
std::set<GpuTarget> branching_targets(std::string_view source);

}  // namespace kbt
