// __global__ kernels, as an existing file would have them: with no header of ours, host code, launches and main.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_runtime.h>

#include <cassert>
#include <cstdio>

namespace cg = cooperative_groups;

struct __align__(8) Affine {
  float scale, shift;
};

__constant__ Affine affine = {1, 0};
__constant__ int taps[4];
__constant__ short lookup[2][3];
__device__ unsigned calls = 0;

__global__ void add_into(const int* a, const int* b, int* sum, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) sum[i] = a[i] + b[i];
}

// The block that finishes last adds up what all have written.
__global__ void sum_in_last_block(int* parts, unsigned* finished, int* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = static_cast<int>(blockIdx.x);
    __threadfence();
    is_last = atomicAdd(finished, 1U) == gridDim.x - 1;
  }
  __syncthreads();
  for (unsigned k = threadIdx.x; is_last && k < gridDim.x; k += blockDim.x) atomicAdd(total, parts[k]);
}

__global__ void reverse_into(const int* from, int* to, int n) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < unsigned(n); i += gridDim.x * blockDim.x)
    to[i] = from[n - 1 - i];
}

// Each thread writes its place in the launch.
__global__ void positions(uint3* threads, uint3* blocks) {
  const unsigned long long rank = cg::this_grid().thread_rank();
  threads[rank] = threadIdx;
  __syncthreads();
  blocks[rank] = make_uint3(blockIdx.x, blockIdx.y, blockIdx.z + (threads[rank].x - threadIdx.x));
}

__global__ void is_null(const void* pointer, bool* result) { *result = pointer == nullptr; }

__global__ void double_in_fours(float* data) {
  float4& four = reinterpret_cast<float4*>(data)[threadIdx.x];
  four = make_float4(2 * four.x, 2 * four.y, 2 * four.z, 2 * four.w);
}

__device__ void fold(int* shared) {
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) shared[threadIdx.x] += shared[threadIdx.x + half];
    __syncthreads();
  }
}

__global__ void block_sums(const int* values, int* sums) {
  extern __shared__ int partial[];
  partial[threadIdx.x] = values[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  fold(partial);
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

// Fills all of its dynamic shared memory, and adds it up through a second name.
__global__ void fill_shared(int words, unsigned* total) {
  extern __shared__ __align__(16) unsigned as_words[];
  extern __shared__ unsigned char as_bytes[];
  for (int k = static_cast<int>(threadIdx.x); k < words; k += static_cast<int>(blockDim.x)) as_words[k] = 0x01010101;
  __syncthreads();
  unsigned sum = 0;
  for (unsigned k = threadIdx.x; k < 4U * words; k += blockDim.x) sum += as_bytes[k];
  atomicAdd(total, sum);
}

template <class T, int Tile>
__global__ void transpose(const T* from, T* to, int rows, int columns) {
  __shared__ T tile[Tile][Tile + 1];
  const int x = static_cast<int>(blockIdx.x * Tile), y = static_cast<int>(blockIdx.y * Tile);
  const int tx = static_cast<int>(threadIdx.x), ty = static_cast<int>(threadIdx.y);
  if (x + tx < columns && y + ty < rows) tile[ty][tx] = from[(y + ty) * columns + x + tx];
  cg::this_thread_block().sync();
  if (y + tx < rows && x + ty < columns) to[(x + ty) * rows + y + tx] = tile[tx][ty];
}

// The threads that have returned are not waited for.
__global__ void count_votes(const int* values, int stay, int3* results) {
  if (threadIdx.x >= unsigned(stay)) return;
  const int positive = values[threadIdx.x] > 0;
  results[threadIdx.x] =
      make_int3(__syncthreads_count(positive), __syncthreads_and(positive) != 0, __syncthreads_or(positive) != 0);
}

__global__ void divergent_barrier(int* data) {
  if (threadIdx.x < 8) {
    data[threadIdx.x] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    data[threadIdx.x] = 2;
  }
}

__global__ void divergent_warp(int* data) {
  if (threadIdx.x == 0) {
    __syncthreads();
  } else {
    data[threadIdx.x] = __shfl_sync(0xffffffff, 1, 0);
  }
}

__global__ void in_tiles(const int* values, int4* results, uint4* places) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  const cg::thread_group pair = cg::tiled_partition(block, 2);
  const int value = values[block.thread_rank()];
  results[block.thread_rank()] = make_int4(cg::reduce(tile, value, cg::greater<int>()), cg::inclusive_scan(tile, value),
                                           cg::exclusive_scan(tile, value), tile.shfl_down(value, 3));
  cg::sync(pair);
  places[block.thread_rank()] =
      make_uint4(tile.ballot(value > 0), tile.meta_group_rank(), tile.thread_rank(), unsigned(pair.thread_rank()));
}

__global__ void histogram(const unsigned char* bytes, int n, unsigned* bins) {
  __shared__ unsigned local[256];
  local[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < unsigned(n); i += gridDim.x * 256)
    atomicAdd(&local[bytes[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

__global__ void use_constants(float* data) {
  const unsigned i = threadIdx.x;
  data[i] = data[i] * affine.scale + affine.shift + static_cast<float>(taps[i % 4] + lookup[i % 2][i % 3]);
}

__global__ void count_call(unsigned* before) { *before = atomicAdd(&calls, 1); }

__global__ void halve_evens(int* data) {
  assert(data[threadIdx.x] % 2 == 0);
  data[threadIdx.x] /= 2;
}

// The last warp relies on lock step.
__global__ void warp_synchronous(const int* values, int* sum) {
  __shared__ int partial[64];
  volatile int* shared = partial;
  shared[threadIdx.x] = values[threadIdx.x];
  shared[threadIdx.x + 32] = 0;
  for (unsigned half = 16; half > 0; half /= 2) {
    const int other = shared[threadIdx.x + half];
    __syncwarp();
    shared[threadIdx.x] = shared[threadIdx.x] + other;
  }
  if (threadIdx.x == 0) *sum = shared[0];
}

__device__ unsigned lane() {
  unsigned result = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(result));
  return result;
}

__global__ void lanes(unsigned* result) { result[threadIdx.x] = lane(); }

int main() {
  double* data = nullptr;
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaMalloc(&data, 2048);
  transpose<double, 8><<<dim3(1, 1), dim3(8, 8)>>>(data, data + 64, 8, 8);
  std::printf("%s\n", cudaGetErrorString(cudaFree(data)));
}

// Shared arrays are aligned as on a GPU, whatever small variables lie between them.
__global__ void reverse_quads(const float* from, float* to) {
  __shared__ char before;
  __shared__ float tile[128];
  __shared__ char between;
  __shared__ struct {
    int words[128];
  } copy;
  __shared__ unsigned char bytes[512];
  if (threadIdx.x == 0) before = between = 0;
  reinterpret_cast<float4*>(tile)[threadIdx.x] = reinterpret_cast<const float4*>(from)[threadIdx.x];
  __syncthreads();
  reinterpret_cast<int4*>(copy.words)[threadIdx.x] = reinterpret_cast<int4*>(tile)[31 - threadIdx.x + before];
  __syncthreads();
  reinterpret_cast<double2*>(bytes)[threadIdx.x] = reinterpret_cast<double2*>(copy.words)[threadIdx.x + between];
  __syncthreads();
  reinterpret_cast<float4*>(to)[threadIdx.x] = reinterpret_cast<float4*>(bytes)[threadIdx.x];
}
