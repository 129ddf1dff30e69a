// What `explain` says of the pointers of __global__ kernels.
// RUN: %kernelbind explain %s --bind 'twice<float>' --bind 'copy<int>' --bind 'late<int>' --bind by_bits \
// RUN:   --bind damp | FileCheck %s
#include <bit>

// A declaration after the definition has parameters of its own, which the body does not name.

template <class T>
__global__ void twice(T* data);
// CHECK-LABEL: twice<float> (
// CHECK-NEXT: data: uploaded and downloaded
template <>
__global__ void twice<float>(float* data) {
  data[threadIdx.x] *= 2;
}
template <>
__global__ void twice<float>(float* data);

template <class T>
__global__ void copy(T* from, T* to);
// CHECK-LABEL: copy<int> (
// CHECK-NEXT: from: only uploaded
// CHECK-NEXT: to: uploaded and downloaded{{$}}
template <>
__global__ void copy<int>(int* from, int* to) {
  to[threadIdx.x + 1] = from[threadIdx.x];
}
template <>
__global__ void copy<int>(int* from, int* to);

// CHECK-LABEL: late<int> (
// CHECK-NEXT: count: uploaded and downloaded{{$}}
template <class T>
__global__ void late(T* count) {
  atomicAdd(count, 1);
}
template <class T>
__global__ void late(T* count);

// CHECK-LABEL: by_bits (
// CHECK-NEXT: data: uploaded and downloaded
__global__ void by_bits(const int* data) { *std::bit_cast<int*>(data) = 1; }

const float kHalf = 0.5f;
const float kQuarter = kHalf * kHalf;
// CHECK-LABEL: damp (
__global__ void damp(float* data) { data[threadIdx.x] *= kQuarter; }
