#include "support/process.h"

#include <cstdio>
#include <fstream>
#include <initializer_list>
#include <limits>
#include <string>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>
#endif

namespace kbrt {

#ifdef _WIN32

namespace {

// Null if the library is not loaded, or lacks it.
template <class Function>
Function* system_function(const wchar_t* library, const char* name) noexcept {
  const HMODULE module = GetModuleHandleW(library);
  // NOLINTNEXTLINE(bugprone-casting-through-void): GCC warns of a direct cast between function types.
  return module ? reinterpret_cast<Function*>(reinterpret_cast<void*>(GetProcAddress(module, name))) : nullptr;
}

// The runtime's threads run until the process ends, so it must never be unloaded.
bool pin_this_library() noexcept {
  HMODULE self = nullptr;
  return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                            reinterpret_cast<const wchar_t*>(&pin_this_library), &self);
}

[[maybe_unused]] const bool is_pinned = pin_this_library();

}  // namespace

PhysicalMemory physical_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return {static_cast<std::size_t>(status.ullTotalPhys), static_cast<std::size_t>(status.ullAvailPhys)};
}

void name_this_thread() {
  const auto describe = system_function<HRESULT WINAPI(HANDLE, PCWSTR)>(L"kernelbase.dll", "SetThreadDescription");
  if (describe) describe(GetCurrentThread(), L"kernelbind");
}

void* load_symbol(const char* library, const char* name) {
  const HMODULE module = LoadLibraryA(library);
  return module ? reinterpret_cast<void*>(GetProcAddress(module, name)) : nullptr;
}

// A library may use either of Windows' two C runtimes, which have buffers of their own.
void flush_output() {
  for (const wchar_t* library : {L"ucrtbase.dll", L"msvcrt.dll"}) {
    if (const auto flush = system_function<int(std::FILE*)>(library, "fflush")) flush(nullptr);
  }
}

bool other_threads_were_ended() {
  const auto is_exiting = system_function<BOOLEAN NTAPI()>(L"ntdll.dll", "RtlDllShutdownInProgress");
  return is_exiting && is_exiting();
}

#else

// sysconf would leave the caches out of the free memory.
PhysicalMemory physical_memory() {
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::ifstream figures("/proc/meminfo");
  std::string name;
  for (std::size_t kilobytes = 0; figures >> name >> kilobytes;
       figures.ignore(std::numeric_limits<std::streamsize>::max(), '\n')) {
    if (name == "MemAvailable:") return {installed, kilobytes << 10};
  }
  return {installed, installed};
}

void name_this_thread() {
#ifdef __linux__
  pthread_setname_np(pthread_self(), "kernelbind");
#endif
}

void* load_symbol(const char* library, const char* name) {
  void* module = dlopen(library, RTLD_LAZY);
  return module ? dlsym(module, name) : nullptr;
}

void flush_output() { std::fflush(stdout); }

bool other_threads_were_ended() { return false; }

#endif

}  // namespace kbrt
