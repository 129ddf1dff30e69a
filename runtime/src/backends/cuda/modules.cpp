#include "backends/cuda/modules.h"

#include <algorithm>
#include <unordered_map>

#include "backends/cuda/capture.h"
#include "backends/cuda/ptx.h"
#include "support/process.h"
#include "support/shared_mutex.h"

namespace kbrt::cuda {
namespace {

using namespace host_api;

constexpr const char* kLoadingSource = "loading a kernel";

struct Source {
  const void* library;
  const char* texts;
  std::mutex loading;
  // By the GPU's position. A writer holds both `loading` and the registry's mutex.
  std::array<Module, kMaxDevices> modules{};
};

struct Symbol {
  std::shared_ptr<Source> source;
  const char* name;
  std::array<Function, kMaxDevices> functions{};
};

struct Registry {
  SharedMutex mutex;
  std::vector<std::shared_ptr<Source>> sources;
  std::unordered_map<const void*, Symbol> symbols;
  // The modules of libraries that have been unloaded, which the GPU's next load frees.
  std::array<std::vector<Module>, kMaxDevices> orphans;
};

Registry& registry() {
  static Registry& all = *new Registry;
  return all;
}

std::vector<std::vector<Ptx>> texts_of(const void* library) {
  const std::shared_lock lock(registry().mutex);
  std::vector<std::vector<Ptx>> texts;
  for (const auto& source : registry().sources) {
    if (source->library == library) texts.push_back(read_texts(source->texts));
  }
  return texts;
}

Platform platform_of(Gpu& gpu) {
  int version = 0;
  gpu.check(driver().cuDriverGetVersion(&version), "reading attributes");
  return {gpu.capability(), version};
}

void check_one_suits(Gpu& gpu, const std::vector<Ptx>& texts, Platform platform) {
  if (std::ranges::any_of(texts, [&](const Ptx& ptx) { return suits(ptx, platform); })) return;
  throw DriverError(KB_ERROR_UNAVAILABLE, why_none_suits(texts, platform, gpu.name), cudaErrorNoKernelImageForDevice);
}

// Loads the newest text that suits the GPU and that the driver accepts.
Module compile(Gpu& gpu, const std::vector<Ptx>& texts, Platform platform) {
  check_one_suits(gpu, texts, platform);
  Result first_refusal = 0;
  std::string why;
  for (const Ptx& ptx : texts) {
    if (!suits(ptx, platform)) continue;
    std::array<char, 1024> log{};
    // The lines are for compute-sanitizer and profilers.
    std::array options{kJitErrorLog, kJitErrorLogBytes, kJitLineInfo};
    std::array<void*, 3> values{log.data(), reinterpret_cast<void*>(log.size() - 1), reinterpret_cast<void*>(1)};
    Module module = nullptr;
    const Result result = driver().cuModuleLoadDataEx(&module, raised(ptx, platform).c_str(), options.size(),
                                                      options.data(), values.data());
    if (result == 0) return module;
    if (result == kOutOfMemory || is_sticky(result)) gpu.check(result, kLoadingSource);
    if (first_refusal != 0) continue;
    first_refusal = result;
    why = "the driver cannot compile the kernels for " + gpu.name + ": " + driver().describe(result);
    if (log[0] != 0) why += std::string(": ") + log.data();
  }
  throw DriverError(KB_ERROR_UNAVAILABLE, why, first_refusal);
}

void free_orphans(Gpu& gpu) {
  std::vector<Module> orphans;
  std::unique_lock lock(registry().mutex);
  orphans.swap(registry().orphans[gpu.position]);
  lock.unlock();
  if (orphans.empty()) return;
  // Their kernels may still be queued. The driver refuses the wait while other code in the process captures a stream,
  // and the modules are then left for the next load.
  if (gpu.wait_for_context() == 0) {
    for (const Module module : orphans) driver().cuModuleUnload(module);
  } else {
    lock.lock();
    std::ranges::copy(orphans, std::back_inserter(registry().orphans[gpu.position]));
  }
}

Module module_of(Gpu& gpu, Source& source) {
  if (const std::shared_lock lock(registry().mutex); source.modules[gpu.position]) return source.modules[gpu.position];
  // free_orphans waits for other threads' captures to end. So it comes before `loading`, which a capture may need.
  if (!Capture::current()) free_orphans(gpu);
  const std::lock_guard one_load(source.loading);
  if (const Module loaded = source.modules[gpu.position]) return loaded;
  const Module module = compile(gpu, read_texts(source.texts), platform_of(gpu));
  const std::lock_guard lock(registry().mutex);
  return source.modules[gpu.position] = module;
}

// Returns the module that has a kernel or a variable, and its name there.
std::pair<Module, const char*> locate(Gpu& gpu, const void* address, Result if_unknown) {
  std::shared_lock lock(registry().mutex);
  const auto found = registry().symbols.find(address);
  if (found == registry().symbols.end())
    throw DriverError(KB_ERROR_UNAVAILABLE, "no loaded library has that kernel or variable", if_unknown);
  const std::shared_ptr<Source> source = found->second.source;
  const char* name = found->second.name;
  lock.unlock();
  return {module_of(gpu, *source), name};
}

void check_found(Gpu& gpu, Result result, const char* name, Result if_missing) {
  if (result == kNotFound)
    throw DriverError(KB_ERROR_UNAVAILABLE, "the library's GPU code lacks " + std::string(name), if_missing);
  gpu.check(result, kLoadingSource);
}

}  // namespace

void* add_source(const void* library, const char* texts) noexcept {
  Source* added = nullptr;
  guarded([&] {
    auto source = std::make_shared<Source>();
    source->library = library;
    source->texts = texts;
    const std::lock_guard lock(registry().mutex);
    added = registry().sources.emplace_back(std::move(source)).get();
  });
  return added;
}

// A template's instance may be in several sources of a library. The first serves them all.
void add_symbol(void* source, const void* address, const char* name) noexcept {
  guarded([&] {
    const std::lock_guard lock(registry().mutex);
    const auto found = std::ranges::find(registry().sources, source, &std::shared_ptr<Source>::get);
    if (found != registry().sources.end()) registry().symbols.try_emplace(address, Symbol{*found, name});
  });
}

void remove_source(void* source) noexcept {
  if (other_threads_were_ended()) return;  // One of them may hold the lock.
  guarded([&] {
    Registry& all = registry();
    const std::lock_guard lock(all.mutex);
    const auto found = std::ranges::find(all.sources, source, &std::shared_ptr<Source>::get);
    if (found == all.sources.end()) return;
    const std::shared_ptr<Source> removed = std::move(*found);
    all.sources.erase(found);
    std::erase_if(all.symbols, [&](const auto& entry) { return entry.second.source == removed; });
    for (int position = 0; position < kMaxDevices; ++position) {
      if (removed->modules[position]) all.orphans[position].push_back(removed->modules[position]);
    }
  });
}

void check_targets(Gpu& gpu, const void* library) {
  const Platform platform = platform_of(gpu);
  for (const std::vector<Ptx>& texts : texts_of(library)) check_one_suits(gpu, texts, platform);
}

// The built-in compiler tells each source that the GPU has at least capability 7.5. An older GPU may refuse its inline
// PTX, so there every source is tried. On a newer one, an empty kernel shows that the driver has its compiler.
void try_compiling(Gpu& gpu, const void* library) {
  constexpr int kAssumedCapability = 75;
  constexpr char kEmpty[] = ".version 7.0\n.target sm_52\n.address_size 64\n.visible .entry probe()\n{\nret;\n}\n\0";
  const Platform platform = platform_of(gpu);
  const auto sources =
      platform.capability < kAssumedCapability ? texts_of(library) : std::vector<std::vector<Ptx>>{read_texts(kEmpty)};
  for (const std::vector<Ptx>& texts : sources) driver().cuModuleUnload(compile(gpu, texts, platform));
}

Function load_function(Gpu& gpu, const void* address) {
  Registry& all = registry();
  {
    const std::shared_lock lock(all.mutex);
    const auto found = all.symbols.find(address);
    if (found != all.symbols.end() && found->second.functions[gpu.position])
      return found->second.functions[gpu.position];
  }
  const auto [module, name] = locate(gpu, address, cudaErrorInvalidDeviceFunction);
  Function function = nullptr;
  check_found(gpu, driver().cuModuleGetFunction(&function, module, name), name, cudaErrorInvalidDeviceFunction);
  const std::lock_guard lock(all.mutex);
  if (const auto found = all.symbols.find(address); found != all.symbols.end())
    found->second.functions[gpu.position] = function;
  return function;
}

Variable load_variable(Gpu& gpu, const void* address) {
  const auto [module, name] = locate(gpu, address, cudaErrorInvalidSymbol);
  Address memory = nullptr;
  std::size_t bytes = 0;
  check_found(gpu, driver().cuModuleGetGlobal(&memory, &bytes, module, name), name, cudaErrorInvalidSymbol);
  return {static_cast<char*>(memory), bytes};
}

}  // namespace kbrt::cuda
