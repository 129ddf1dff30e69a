#include "backends/cuda/algorithms/kernels.h"

#include <algorithm>
#include <map>

#include "backends/cuda/modules.h"
#include "support/error.h"

namespace kbrt::cuda::algorithms {
namespace {

struct Embedded {
  std::string_view source;
  const char* texts;  // As add_source takes them.
};

// The build writes this file (runtime/gpu-kernels.cmake).
const std::initializer_list<Embedded> kEmbedded = {
#include <gpu_kernels.inc>
};

// Each kernel's name and source. The address of a name stands for its kernel in modules.h.
using Names = std::map<std::string, std::string_view, std::less<>>;

Names* register_kernels() {
  constexpr std::string_view kEntry = ".entry ";
  auto names = std::make_unique<Names>();
  for (const Embedded& embedded : kEmbedded) {
    void* source = add_source(&kEmbedded, embedded.texts);
    const std::string_view text = embedded.texts;
    for (std::size_t at = text.find(kEntry); at != std::string_view::npos; at = text.find(kEntry, at)) {
      at += kEntry.size();
      const std::string& name = names->emplace(text.substr(at, text.find('(', at) - at), embedded.source).first->first;
      add_symbol(source, &name, name.c_str());
    }
  }
  return names.release();
}

const Names& kernel_names() {
  static const Names& names = *register_kernels();
  return names;
}

Function load(Gpu& gpu, Names::const_iterator kernel) {
  if (kernel != kernel_names().end()) return load_function(gpu, &kernel->first);
  throw Error(KB_ERROR_UNAVAILABLE, gpu.name + " cannot run whole-array operations, because this runtime was built " +
                                        "without Clang; use a package's runtime, or build one where clang++ is found");
}

}  // namespace

Function find_kernel(Gpu& gpu, std::string_view name) { return load(gpu, kernel_names().find(name)); }

void load_module(Gpu& gpu, std::string_view source) {
  load(gpu, std::ranges::find(kernel_names(), source, &Names::value_type::second));
}

}  // namespace kbrt::cuda::algorithms
