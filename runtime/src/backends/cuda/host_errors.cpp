#include "backends/cuda/host_errors.h"

#include <algorithm>

namespace kbrt::cuda {
namespace {

struct Description {
  Result error;
  const char* name;
  const char* text;
};

#define KB_ROW(name, number, text) {number, #name, text},
constexpr Description kDescriptions[] = {KB_CUDA_ERRORS(KB_ROW)};
#undef KB_ROW

// The driver describes the rare errors that the list lacks. It can even if it did not start.
Description describe(Result error) {
  const auto* listed = std::ranges::find(kDescriptions, error, &Description::error);
  if (listed != std::end(kDescriptions)) return *listed;
  Description found{error, nullptr, nullptr};
  const Driver& api = driver();
  if (api.cuGetErrorName && api.cuGetErrorString && api.cuGetErrorName(error, &found.name) == 0 &&
      api.cuGetErrorString(error, &found.text) == 0) {
    return found;
  }
  return {error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* error_name(Result error) noexcept { return describe(error).name; }
const char* error_text(Result error) noexcept { return describe(error).text; }

}  // namespace kbrt::cuda
