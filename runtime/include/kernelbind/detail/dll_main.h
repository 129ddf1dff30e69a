// Calls a source's DllMain, which no loader finds in generated code.
//
// DllMain gets DLL_PROCESS_ATTACH just before the library's first host code runs, and only on that back end. The
// other back end's copy would start a device that nobody uses. It gets no calls for threads.
#pragma once

#include <kernelbind/detail/host.h>

#if defined(_WIN32) && !defined(_MSC_VER)
extern "C" char kb_image_base __asm__("__image_base__");
#endif

namespace kb::inline KB_BACKEND {

namespace detail {

// One for each DllMain of the library. There are several where it takes in other projects.
struct start_up {
  bool (*notify)(void (*function)(), unsigned reason);
  void (*function)();
  const start_up* next;
};
inline const start_up* start_ups;

// Attaches when made, and detaches when destroyed. It is made after the sources' variables, so they outlive it.
class attachment {
 public:
  explicit attachment(const kb_host_call& call) : call_{call.library, call.kernel, call.device, {}, {}, {}} {
    for (const start_up* each = start_ups; each; each = each->next) is_refused |= !each->notify(each->function, 1);
  }
  attachment(const attachment&) = delete;
  attachment& operator=(const attachment&) = delete;
  ~attachment() {
    const call_scope scope(&call_);
    try {
      for (const start_up* each = start_ups; each; each = each->next) each->notify(each->function, 0);
    } catch (...) {  // NOLINT(bugprone-empty-catch): nobody is left to tell.
    }
  }

  bool is_refused = false;

 private:
  kb_host_call call_;
};

inline void attach(const kb_host_call& call) {
  if (!start_ups) return;
  static const attachment once(call);
  if (once.is_refused) fail(KB_ERROR_UNAVAILABLE, "the library's DllMain returned FALSE");
}

// The library's handle. Only Win32 could make any use of it.
inline void* module_handle() {
#if defined(_WIN32) && !defined(_MSC_VER)
  return &kb_image_base;
#else
  return static_cast<void*>(&start_ups);
#endif
}

}  // namespace detail

namespace abi {

class dll_main {
 public:
  template <class Function>
  explicit dll_main(Function* function)
      : entry_{notify<Function>, reinterpret_cast<void (*)()>(function), detail::start_ups} {
    detail::start_ups = &entry_;
  }
  dll_main(const dll_main&) = delete;
  dll_main& operator=(const dll_main&) = delete;
  ~dll_main() = default;

 private:
  // Converts to whichever type of handle the function takes.
  struct any_handle {
    template <class T>
    operator T*() const {
      return static_cast<T*>(detail::module_handle());
    }
  };

  template <class Function>
  static bool notify(void (*function)(), unsigned reason) {
    return reinterpret_cast<Function*>(function)(any_handle(), reason, nullptr);
  }

  detail::start_up entry_;
};

}  // namespace abi

}  // namespace kb::inline KB_BACKEND
