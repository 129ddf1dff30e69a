#include "support/error.h"

#include <kernelbind/abi.h>

#include <cstdio>

namespace {

// Plain storage: recording an error must not allocate, and needs no destructor at thread exit.
thread_local char last_message[kbrt::kLongestMessage];
thread_local int last_argument = -1;

}  // namespace

kb_status kbrt::set_last_error(kb_status status, const char* message, int argument) noexcept {
  std::snprintf(last_message, sizeof last_message, "%s", message);
  last_argument = argument;
  return status;
}

kb_status KB_CALL kb_set_error(kb_status status, const char* message, int32_t argument) {
  return kbrt::set_last_error(status, message, argument);
}

const char* KB_CALL kb_last_error() { return last_message; }

int32_t KB_CALL kb_last_error_argument() { return last_argument; }
