// CUB's whole-array operations, on the default stream. With null scratch memory, each only says how much it needs.
// They return null or a message.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include <cstdint>

#define EXPORT extern "C" __attribute__((visibility("default"))) const char*

namespace {

const char* message(cudaError_t error) { return error == cudaSuccess ? nullptr : cudaGetErrorString(error); }

template <class T>
const char* scan(void* scratch, size_t* bytes, const T* from, T* to, int n) {
  return message(cub::DeviceScan::InclusiveSum(scratch, *bytes, from, to, n));
}

template <class T>
const char* histogram(void* scratch, size_t* bytes, const T* values, int* bins, int n, int bin_count) {
  return message(cub::DeviceHistogram::HistogramEven(scratch, *bytes, values, bins, bin_count + 1, 0, bin_count, n));
}

}  // namespace

EXPORT cub_synchronize() { return message(cudaStreamSynchronize(nullptr)); }

// With two buffers to work in, CUB copies nothing. Its four passes end in the first.
EXPORT cub_sort(void* scratch, size_t* bytes, int* keys, int* spare_keys, int* values, int* spare_values, int n) {
  cub::DoubleBuffer<int> both_keys(keys, spare_keys);
  cub::DoubleBuffer<int> both_values(values, spare_values);
  return message(values ? cub::DeviceRadixSort::SortPairs(scratch, *bytes, both_keys, both_values, n)
                        : cub::DeviceRadixSort::SortKeys(scratch, *bytes, both_keys, n));
}

EXPORT cub_scan_ints(void* scratch, size_t* bytes, const int* from, int* to, int n) {
  return scan(scratch, bytes, from, to, n);
}

EXPORT cub_scan_floats(void* scratch, size_t* bytes, const float* from, float* to, int n) {
  return scan(scratch, bytes, from, to, n);
}

EXPORT cub_compact(void* scratch, size_t* bytes, const int* from, const uint8_t* keep, int* to, int64_t* kept, int n) {
  return message(cub::DeviceSelect::Flagged(scratch, *bytes, from, keep, to, kept, n));
}

EXPORT cub_histogram_bytes(void* scratch, size_t* bytes, const uint8_t* values, int* bins, int n, int bin_count) {
  return histogram(scratch, bytes, values, bins, n, bin_count);
}

EXPORT cub_histogram_ints(void* scratch, size_t* bytes, const int* values, int* bins, int n, int bin_count) {
  return histogram(scratch, bytes, values, bins, n, bin_count);
}
