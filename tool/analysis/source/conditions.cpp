#include "analysis/source/conditions.h"

#include "analysis/source/survey.h"
#include "analysis/source/toolkit_names.h"

namespace kbt {

using namespace clang;

namespace {

// The macros that name the platform. The parse has the target's values of them, as nvcc has.
bool is_platform_macro(StringRef name) {
  constexpr StringRef kNames[] = {"_WIN32",    "_WIN64",   "_MSC_VER",  "__MINGW32__", "__CYGWIN__", "__linux",
                                  "__linux__", "__unix__", "__APPLE__", "__QNX__",     "__x86_64__", "__aarch64__"};
  return llvm::is_contained(kNames, name);
}

// Names that start with an underscore belong to the compilers and their libraries.
bool depends_on_build(StringRef name) {
  if (name == "__CUDA_ARCH__" || name == "__CUDACC__" || name == "__NVCC__" || name == "__cplusplus") return false;
  return name.starts_with("_") || name.starts_with("KB_") || name == "CUDA_VERSION" || name == "CUDART_VERSION";
}

// `words` start at __CUDA_ARCH__.
bool asks_for_newer_gpu(ArrayRef<RawToken> words) {
  unsigned number = 0;
  return words.size() > 2 && !words[1].text.starts_with("<") && !words[2].text.getAsInteger(10, number) &&
         number + static_cast<unsigned>(words[1].text == ">") > kOldestGpu;
}

}  // namespace

Condition& Condition::operator|=(const Condition& other) {
  has_macros |= other.has_macros;
  is_uncertain |= other.is_uncertain;
  may_differ_for_nvcc |= other.may_differ_for_nvcc;
  tests_nvcc |= other.tests_nvcc;
  tests_device |= other.tests_device;
  tests_architecture |= other.tests_architecture;
  needs_newer_gpu |= other.needs_newer_gpu;
  return *this;
}

Condition read_condition(ArrayRef<RawToken> words) {
  Condition condition;
  for (const auto& [k, word] : llvm::enumerate(words)) {
    if (word.kind != tok::raw_identifier || word.text == "true" || word.text == "false") continue;
    const StringRef name = word.text;
    condition.has_macros = true;
    condition.is_uncertain |= depends_on_build(name);
    condition.may_differ_for_nvcc |=
        is_gpu_macro(name) || is_toolkit_name(name) || (depends_on_build(name) && !is_platform_macro(name));
    condition.tests_nvcc |= name == "__NVCC__";
    condition.tests_device |= name == "__CUDA_ARCH__";
    condition.needs_newer_gpu |= name == "__CUDA_ARCH__" && asks_for_newer_gpu(words.drop_front(k));
  }
  condition.tests_architecture =
      condition.tests_device &&
      llvm::is_contained(llvm::map_range(words, std::mem_fn(&RawToken::kind)), tok::numeric_constant);
  condition.is_uncertain |= condition.tests_architecture;
  return condition;
}

bool is_gpu_macro(StringRef name) {
  return name == "__CUDA_ARCH__" || name == "__CUDACC__" || name == "__NVCC__" || name.starts_with("__CUDACC_VER") ||
         name == "CUDART_VERSION";
}

}  // namespace kbt
