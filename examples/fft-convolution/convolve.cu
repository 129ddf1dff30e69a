#include <cufft.h>
#include <kernelbind/kernel.h>

#include <stdexcept>
#include <string>

static void check(cufftResult result) {
  if (result != CUFFT_SUCCESS) throw std::runtime_error("cuFFT failed with code " + std::to_string(result));
}

static int plans_made = 0;

// Making a plan takes far longer than using it, so the last one is kept.
static cufftHandle plan_for(int length) {
  static cufftHandle plan;
  static int planned_length = 0;
  if (length != planned_length) {
    if (planned_length > 0) check(cufftDestroy(plan));
    planned_length = 0;
    check(cufftPlan1d(&plan, length, CUFFT_C2C, 1));
    planned_length = length;
    ++plans_made;
  }
  check(cufftSetStream(plan, kb::stream()));
  return plan;
}

/// Convolves a signal with a shorter filter, wrapping around its end. Returns how many plans were made so far.
KB_EXPORT KB_SERIAL int convolve(kb::view<float> signal, kb::view<const float> filter) {
  kb::require(signal.size() > 0 && filter.size() <= signal.size());
  const cufftHandle plan = plan_for(static_cast<int>(signal.size()));
  const kb::buffer<cufftComplex> a(signal.size()), b(signal.size());
  kb::parallel_for(signal.shape(), [=](kb::index<1> i) {
    a[i].x = signal[i];
    b[i].x = i < filter.size() ? filter[i] : 0;
  });
  check(cufftExecC2C(plan, a.data(), a.data(), CUFFT_FORWARD));
  check(cufftExecC2C(plan, b.data(), b.data(), CUFFT_FORWARD));
  kb::parallel_for(a.shape(), [=](kb::index<1> i) { a[i] = cuCmulf(a[i], b[i]); });
  check(cufftExecC2C(plan, a.data(), a.data(), CUFFT_INVERSE));
  kb::parallel_for(a.shape(), [=](kb::index<1> i) { signal[i] = a[i].x / static_cast<float>(a.size()); });
  return plans_made;
}
