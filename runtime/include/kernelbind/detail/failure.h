// How host code fails: it throws a `failure`, which `guarded` in host_entry.h turns into a status and a message.
#pragma once

#include <kernelbind/abi.h>
#include <kernelbind/detail/config.h>

#include <cstdarg>
#include <cstdio>

namespace kb::inline KB_BACKEND::detail {

// The call that this thread's host code runs in. Null in a kernel.
inline thread_local const kb_host_call* current_call;

struct failure {
  kb_status status;
  char message[1024];
};

[[noreturn]] inline void fail(kb_status status, const char* format, ...) {
  failure error{status, {}};
  std::va_list values;
  va_start(values, format);
  std::vsnprintf(error.message, sizeof error.message, format, values);
  va_end(values);
  throw error;
}

// Fails with the runtime's message unless a call of the runtime succeeded.
inline void check(kb_status status) {
  if (status != KB_OK) fail(status, "%s", kb_last_error());
}

}  // namespace kb::inline KB_BACKEND::detail
