// A C function that takes a type of the toolkit is declared and defined with one linkage.
//
// REQUIRES: nvcc
// RUN: %kernelbind build %s --bind fill --cuda required --cuda-architectures 90 -o %t

extern "C" void draw(cudaTextureObject_t texture);
extern "C" void draw(cudaTextureObject_t texture) { cudaDestroyTextureObject(texture); }

__global__ void fill(int* data) { data[threadIdx.x] = 1; }
