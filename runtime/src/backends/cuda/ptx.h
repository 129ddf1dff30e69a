// Chooses which of a source's PTX texts a GPU gets, and fits it to that GPU. Nothing here calls the driver.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kbrt::cuda {

struct Platform {
  int capability;      // As in sm_86.
  int driver_version;  // As cuDriverGetVersion gives it: 11040 for CUDA 11.4.
};

// A PTX text, and what its .version and .target lines say.
struct Ptx {
  std::string_view text;
  int version;          // 78 for 7.8.
  int target;           // As in sm_86.
  bool is_for_one_gpu;  // As sm_90a is.
};

// Splits what kb_cuda_api::add_source was given. Throws if a text lacks either line.
std::vector<Ptx> read_texts(const char* texts);

// Whether the GPU reaches the text's target, and the driver knows its version.
bool suits(const Ptx& ptx, Platform platform);
// Says what is too old, where no text suits. `gpu` is the GPU's name.
std::string why_none_suits(const std::vector<Ptx>& texts, Platform platform, const std::string& gpu);

// Returns the text with the newest target and version that the platform has. Below sm_70 the driver would keep a warp's
// threads in step even on a newer GPU, and inline PTX may need a newer target than Clang knew of.
std::string raised(const Ptx& ptx, Platform platform);

}  // namespace kbrt::cuda
