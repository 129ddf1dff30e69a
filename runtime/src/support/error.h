// Inside the runtime a failure is an exception. `guarded` turns it into a status at the C boundary.
#pragma once

#include <kernelbind/runtime.h>

#include <new>
#include <stdexcept>
#include <string>

namespace kbrt {

class Error : public std::runtime_error {
 public:
  Error(kb_status status, const std::string& message, int argument = -1)
      : std::runtime_error(message), status(status), argument(argument) {}

  kb_status status;
  int argument;
};

// A longer message is cut off. The terminating zero counts.
constexpr std::size_t kLongestMessage = 2048;

kb_status set_last_error(kb_status status, const char* message, int argument = -1) noexcept;

// Throws for a null argument of the C API.
template <class T>
T& required(T* pointer, const char* name) {
  if (!pointer) throw Error(KB_ERROR_ARGUMENT, "'" + std::string(name) + "' is null");
  return *pointer;
}

// Turns the status of a call through the C API back into an exception.
inline void throw_if_failed(kb_status status) {
  if (status != KB_OK) throw Error(status, kb_last_error(), kb_last_error_argument());
}

template <class Body>
kb_status guarded(Body&& body) noexcept {
  try {
    body();
    return KB_OK;
  } catch (const Error& error) {
    return set_last_error(error.status, error.what(), error.argument);
  } catch (const std::bad_alloc&) {
    return set_last_error(KB_ERROR_DEVICE, "out of host memory");
  } catch (const std::exception& error) {
    return set_last_error(KB_ERROR_DEVICE, error.what());
  } catch (...) {
    return set_last_error(KB_ERROR_DEVICE, "a kernel threw an exception");
  }
}

}  // namespace kbrt
