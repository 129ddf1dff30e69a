__global__ void fill(int* data) { data[threadIdx.x] = 1; }
