// NVTX has no library of its own. A tool names its library in the environment, and fills in the program's tables of
// functions. This is the program's side of that (nvtxTypes.h in the toolkit), so the runtime builds with no toolkit.
#include "support/profiler.h"

#include <kernelbind/runtime.h>

#include <array>
#include <cstdint>
#include <cstdlib>

#include "support/process.h"

namespace kbrt {
namespace {

constexpr std::uint32_t kCallbacksTable = 1;
constexpr std::uint32_t kVersionTable = 3;
constexpr int kCoreModule = 1;
constexpr std::size_t kRangePush = 9;
constexpr std::size_t kRangePop = 11;
// The count of each module's functions, with the unused number 0. A tool may insist on modules that we never call.
constexpr std::array<unsigned, 7> kModuleSizes{0, 16, 9, 15, 7, 16, 7};

struct Module {
  std::array<void*, 16> functions;
  std::array<void**, 17> slots;  // The tool writes each function through its slot. Null ends them.
};

std::array<Module, kModuleSizes.size()> modules;

int KB_CALL get_module(int which, void**** slots, unsigned* size) {
  if (which < 1 || which >= std::ssize(modules)) return 0;
  Module& module = modules[which];
  for (unsigned k = 1; k < kModuleSizes[which]; ++k) module.slots[k] = &module.functions[k];
  if (slots) *slots = module.slots.data();
  if (size) *size = kModuleSizes[which];
  return 1;
}

const void* KB_CALL get_table(std::uint32_t which) {
  struct Callbacks {
    std::size_t size = sizeof(Callbacks);
    decltype(&get_module) get = get_module;
  };
  struct Version {
    std::size_t size = sizeof(Version);
    std::uint32_t version = 3;
    std::uint32_t reserved = 0;
    void(KB_CALL* take_tools_version)(std::uint32_t) = [](std::uint32_t) {};
  };
  static constexpr Callbacks kCallbacks;
  static constexpr Version kVersion;
  if (which == kCallbacksTable) return &kCallbacks;
  return which == kVersionTable ? &kVersion : nullptr;
}

struct Tool {
  int(KB_CALL* push)(const char* name) = nullptr;
  int(KB_CALL* pop)() = nullptr;
};

Tool attach() {
  const char* path = std::getenv("NVTX_INJECTION64_PATH");
  using Start = int(KB_CALL*)(decltype(&get_table));
  const auto start = reinterpret_cast<Start>(path && *path ? load_symbol(path, "InitializeInjectionNvtx2") : nullptr);
  const auto& core = modules[kCoreModule].functions;
  if (!start || start(get_table) == 0 || !core[kRangePush] || !core[kRangePop]) return {};
  return {reinterpret_cast<decltype(Tool::push)>(core[kRangePush]),
          reinterpret_cast<decltype(Tool::pop)>(core[kRangePop])};
}

const Tool& tool() {
  static const Tool attached = attach();
  return attached;
}

}  // namespace

ProfilerRange::ProfilerRange(const char* name) {
  if (tool().push) tool().push(name);
}

ProfilerRange::~ProfilerRange() {
  if (tool().pop) tool().pop();
}

}  // namespace kbrt
