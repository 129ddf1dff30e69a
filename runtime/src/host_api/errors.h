// The errors of CUDA's runtime API. The driver's results have the same numbers.
#pragma once

#include <kernelbind/cuda_errors.h>

#include <string>

#include "support/error.h"

namespace kbrt::host_api {

using Result = int;

#define KB_CONSTANT(name, number, text) constexpr Result name = number;
KB_CUDA_ERRORS(KB_CONSTANT)
#undef KB_CONSTANT

// A failure that the API reports by its number.
struct NumberedError : Error {
  NumberedError(kb_status status, const std::string& message, Result result) : Error(status, message), result(result) {}

  Result result;
};

// Throws a NumberedError unless the result is success.
void check(Result result);
inline void require(bool condition, Result otherwise = cudaErrorInvalidValue) {
  if (!condition) check(otherwise);
}

// Returns what the body throws as a number, or else success.
template <class Body>
Result result_of(Body body) noexcept {
  try {
    body();
    return cudaSuccess;
  } catch (const NumberedError& error) {
    return error.result;
  } catch (const Error& error) {
    return error.status == KB_ERROR_OUT_OF_MEMORY ? cudaErrorMemoryAllocation : cudaErrorUnknown;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (...) {
    return cudaErrorUnknown;
  }
}

// Makes a function that throws its errors into one for a table of the API, which returns their numbers.
template <auto Function, class... Arguments>
Result with_result(Arguments... arguments) noexcept {
  return result_of([&] { Function(arguments...); });
}

// As cudaGetErrorName and cudaGetErrorString.
const char* error_name(Result error) noexcept;
const char* error_text(Result error) noexcept;
bool is_listed(Result error);

}  // namespace kbrt::host_api
