// Plain CUDA, which knows nothing of kernelbind. The project file binds it.

/// Adds through dynamic shared memory, of two floats a thread.
__global__ void vector_add(const float* a, const float* b, float* sum, unsigned n) {
  extern __shared__ float staged[];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    staged[threadIdx.x] = a[i];
    staged[blockDim.x + threadIdx.x] = b[i];
  }
  __syncthreads();
  if (i < n) sum[i] = staged[threadIdx.x] + staged[blockDim.x + threadIdx.x];
}
