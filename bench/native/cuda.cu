// The hand-written GPU baselines: plain kernels, and the copies and launch that set the limits.
#include <cuda_runtime.h>
#include <cub/device/device_reduce.cuh>

#include "bodies.h"

#define TRY(call)                                                                        \
  do {                                                                                   \
    if (cudaError_t error = (call); error != cudaSuccess) {                              \
      cudaGetLastError(); /* Or the next launch would report this failure as its own. */ \
      return cudaGetErrorString(error);                                                  \
    }                                                                                    \
  } while (false)

namespace {

constexpr int kBlock = 256;
constexpr int kBlockColumns = 32;
constexpr int kBlockRows = kBlock / kBlockColumns;

cudaStream_t main_stream;
cudaStream_t download_stream;

int blocks(int n, int block) { return (n + block - 1) / block; }

template <auto Body, class... Args>
__global__ void element_kernel(int n, Args... args) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) Body(i, args...);
}

template <auto Body, class... Args>
__global__ void pixel_kernel(int n, Args... args) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n && column < n) Body(row, column, n, args...);
}

constexpr int kTile = 16;

__global__ void multiply_tiled_kernel(int n, const float* a, const float* b, float* c) {
  __shared__ float tile_a[kTile][kTile], tile_b[kTile][kTile];
  int y = threadIdx.y, x = threadIdx.x, row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    tile_a[y][x] = a[row * n + start + x];
    tile_b[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void empty_kernel() {}

__global__ void scramble_kernel(uint32_t* words, size_t count) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    words[i] = static_cast<uint32_t>((i * i + i) * 0x9e3779b97f4a7c15 >> 32);
  }
}

template <auto Body, class... Args>
const char* for_elements(int n, Args... args) {
  element_kernel<Body><<<blocks(n, kBlock), kBlock, 0, main_stream>>>(n, args...);
  TRY(cudaGetLastError());
  return nullptr;
}

template <auto Body, class... Args>
const char* for_pixels(int n, Args... args) {
  dim3 grid(blocks(n, kBlockColumns), blocks(n, kBlockRows));
  pixel_kernel<Body><<<grid, dim3(kBlockColumns, kBlockRows), 0, main_stream>>>(n, args...);
  TRY(cudaGetLastError());
  return nullptr;
}

}  // namespace

// Makes the first GPU's primary context current.
EXPORT enter() {
  TRY(cudaSetDevice(0));
  if (!main_stream) TRY(cudaStreamCreateWithFlags(&main_stream, cudaStreamNonBlocking));
  if (!download_stream) TRY(cudaStreamCreateWithFlags(&download_stream, cudaStreamNonBlocking));
  return nullptr;
}

EXPORT synchronize() {
  TRY(cudaStreamSynchronize(main_stream));
  return nullptr;
}

// Allocates whole 2 MiB pages. A live allocation in a shared page would spare the tutorials' wrapper the mapping that
// it pays for in a program of its own.
EXPORT allocate_device(void** memory, size_t bytes) {
  constexpr size_t kPage = 2 << 20;
  TRY(cudaMalloc(memory, (bytes + kPage - 1) / kPage * kPage));
  return nullptr;
}

EXPORT free_device(void* memory) {
  TRY(cudaFree(memory));
  return nullptr;
}

EXPORT allocate_pinned(void** memory, size_t bytes) {
  TRY(cudaMallocHost(memory, bytes));
  return nullptr;
}

EXPORT free_pinned(void* memory) {
  TRY(cudaFreeHost(memory));
  return nullptr;
}

// Fills device or pinned memory with noise: zeros can move faster than real data.
EXPORT scramble(void* memory, size_t bytes) {
  scramble_kernel<<<1024, kBlock, 0, main_stream>>>(static_cast<uint32_t*>(memory), bytes / sizeof(uint32_t));
  TRY(cudaGetLastError());
  return synchronize();
}

// Queues a copy in any direction.
EXPORT copy(void* to, const void* from, size_t bytes) {
  TRY(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, main_stream));
  return nullptr;
}

// Runs an upload and a download at once, and waits for both.
EXPORT copy_both_ways(void* device_to, const void* host_from, void* host_to, const void* device_from, size_t bytes) {
  TRY(cudaMemcpyAsync(device_to, host_from, bytes, cudaMemcpyHostToDevice, main_stream));
  TRY(cudaMemcpyAsync(host_to, device_from, bytes, cudaMemcpyDeviceToHost, download_stream));
  TRY(cudaStreamSynchronize(download_stream));
  return synchronize();
}

// The loop is on this side, so that the limit includes no call from .NET.
EXPORT launch_empty(int count) {
  for (int i = 0; i < count; ++i) empty_kernel<<<1, 1, 0, main_stream>>>();
  TRY(cudaGetLastError());
  return nullptr;
}

EXPORT affine(int n, float* data, float scale, float offset) {
  return for_elements<body::affine>(n, data, scale, offset);
}

EXPORT record_increments(cudaGraphExec_t* program, int count, int n, float* data) {
  cudaGraph_t graph = nullptr;
  TRY(cudaStreamBeginCapture(main_stream, cudaStreamCaptureModeThreadLocal));
  for (int i = 0; i < count; ++i) affine(n, data, 1, 1);
  TRY(cudaStreamEndCapture(main_stream, &graph));
  TRY(cudaGraphInstantiate(program, graph));
  TRY(cudaGraphDestroy(graph));
  return nullptr;
}

EXPORT launch_graph(cudaGraphExec_t program) {
  TRY(cudaGraphLaunch(program, main_stream));
  return nullptr;
}

EXPORT destroy_graph(cudaGraphExec_t program) {
  TRY(cudaGraphExecDestroy(program));
  return nullptr;
}

EXPORT saxpy(int n, float a, const float* x, float* y) { return for_elements<body::saxpy>(n, a, x, y); }

// CUB's scratch memory is kept from call to call.
EXPORT total(int n, const float* x, float* sum) {
  constexpr size_t kScratchBytes = 2 << 20;
  static void* scratch;
  if (!scratch) TRY(cudaMalloc(&scratch, kScratchBytes));
  size_t bytes = kScratchBytes;
  TRY(cub::DeviceReduce::Sum(scratch, bytes, x, sum, n, main_stream));
  return nullptr;
}

EXPORT invert(int n, uint8_t* data) { return for_elements<body::invert>(n, data); }

EXPORT to_float(int n, const uint8_t* bytes, float* floats) { return for_elements<body::to_float>(n, bytes, floats); }

EXPORT brighten(int n, const float* image, float* result, float gain) {
  return for_pixels<body::brighten>(n, image, result, gain);
}

EXPORT black_scholes(int n, const float* spot, const float* strike, const float* years, float* price, float rate,
                     float volatility) {
  return for_elements<body::black_scholes>(n, spot, strike, years, price, rate, volatility);
}

EXPORT blur(int n, const float* image, float* result) { return for_pixels<body::blur>(n, image, result); }

EXPORT multiply(int n, const float* a, const float* b, float* c) { return for_pixels<body::multiply>(n, a, b, c); }

EXPORT multiply_tiled(int n, const float* a, const float* b, float* c) {
  multiply_tiled_kernel<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile), 0, main_stream>>>(n, a, b, c);
  TRY(cudaGetLastError());
  return nullptr;
}

EXPORT n_body(int n, const float4* bodies, float4* pull, float softening) {
  return for_elements<body::n_body>(n, n, bodies, pull, softening);
}

EXPORT mandelbrot(int n, int* counts, float left, float top, float step, int limit) {
  return for_pixels<body::mandelbrot>(n, counts, left, top, step, limit);
}
