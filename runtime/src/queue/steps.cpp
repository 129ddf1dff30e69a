#include "queue/steps.h"

#include "support/cancellation.h"

namespace kbrt {

void run_steps(std::span<const Step> steps, Stream& stream) {
  try {
    for (const Step& step : steps) {
      stop_if_cancelled();
      step(stream);
    }
  } catch (const Error& error) {
    if (error.status == KB_ERROR_DEVICE_LOST || error.status == KB_ERROR_CANCELLED) throw;
    throw Error(KB_ERROR_DEVICE, error.what());  // Earlier steps may have written, so the run cannot be repeated.
  }
}

}  // namespace kbrt
