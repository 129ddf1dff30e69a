#include "backends/cuda/driver.h"

#include <algorithm>
#include <array>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace kbrt::cuda {
namespace {

#ifdef _WIN32
constexpr const char* kLibraryName = "nvcuda.dll";
void* open_library() { return LoadLibraryExA(kLibraryName, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32); }
void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}
#else
constexpr const char* kLibraryName = "libcuda.so.1";
void* open_library() { return dlopen(kLibraryName, RTLD_NOW | RTLD_LOCAL); }
void* find_symbol(void* library, const char* name) { return dlsym(library, name); }
#endif

// Returns what went wrong, if anything.
std::string load(Driver& driver) {
  if (sizeof(void*) < 8) return "CUDA needs a 64-bit process";
  void* library = open_library();
  if (!library) return "no NVIDIA driver was found (" + std::string(kLibraryName) + ")";

  const char* missing = nullptr;
  const auto bind = [&]<class Pointer>(Pointer& function, const char* name) {
    function = reinterpret_cast<Pointer>(find_symbol(library, name));
    if (!function) missing = name;
  };
#define KB_BIND(name, suffix, ...) bind(driver.name, #name suffix);
  KB_CUDA_DRIVER(KB_BIND)
#undef KB_BIND
  if (missing) return "the NVIDIA driver is too old: it lacks " + std::string(missing);

  const Result result = driver.cuInit(0);
  return result == 0 ? "" : "the NVIDIA driver did not start: " + driver.describe(result);
}

}  // namespace

std::string Driver::describe(Result result) const {
  const char* name = nullptr;
  const char* text = nullptr;
  if (cuGetErrorName(result, &name) != 0 || cuGetErrorString(result, &text) != 0) {
    return "CUDA error " + std::to_string(result);
  }
  return std::string(text) + " (" + name + ")";
}

const Driver& driver() {
  static const Driver& loaded = *[] {
    auto* driver = new Driver;
    driver->why_unusable = load(*driver);
    return driver;
  }();
  return loaded;
}

bool is_sticky(Result result) {
  // Uncorrectable ECC and NVLink errors, an illegal address, a timeout, a destroyed context, an assertion, the
  // faults of a running kernel, and the end of an MPS client or an external device.
  constexpr std::array kSticky{214, 220, 226, 700, 702, 709, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
  return std::ranges::find(kSticky, result) != kSticky.end();
}

}  // namespace kbrt::cuda
