// CUDA that needs thread blocks or warps. Only the tool sees it, so that it can say why an index kernel cannot use it.
#pragma once

#include <kernelbind/cuda/halves.h>
#include <kernelbind/cuda/vectors.h>
#include <kernelbind/detail/config.h>

#ifdef KB_PARSE
#define KB_BLOCK_LEVEL KB_ANNOTATE("kb::block_level") KB_DEVICE_ONLY

KB_BLOCK_LEVEL extern const uint3 threadIdx;
KB_BLOCK_LEVEL extern const uint3 blockIdx;
KB_BLOCK_LEVEL extern const dim3 blockDim;
KB_BLOCK_LEVEL extern const dim3 gridDim;
KB_BLOCK_LEVEL extern const int warpSize;

KB_BLOCK_LEVEL void __syncthreads();
KB_BLOCK_LEVEL int __syncthreads_count(int predicate);
KB_BLOCK_LEVEL int __syncthreads_and(int predicate);
KB_BLOCK_LEVEL int __syncthreads_or(int predicate);
KB_BLOCK_LEVEL void __syncwarp(unsigned mask = 0xffffffff);

KB_BLOCK_LEVEL unsigned __activemask();
KB_BLOCK_LEVEL unsigned __ballot_sync(unsigned mask, int predicate);
KB_BLOCK_LEVEL int __all_sync(unsigned mask, int predicate);
KB_BLOCK_LEVEL int __any_sync(unsigned mask, int predicate);
KB_BLOCK_LEVEL int __uni_sync(unsigned mask, int predicate);

#define KB_SHUFFLES(T)                                                                       \
  KB_BLOCK_LEVEL T __shfl_sync(unsigned mask, T value, int lane, int width = 32);            \
  KB_BLOCK_LEVEL T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32);   \
  KB_BLOCK_LEVEL T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32); \
  KB_BLOCK_LEVEL T __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = 32);
#define KB_SHUFFLES_AND_MATCHES(T)                                  \
  KB_SHUFFLES(T)                                                    \
  KB_BLOCK_LEVEL unsigned __match_any_sync(unsigned mask, T value); \
  KB_BLOCK_LEVEL unsigned __match_all_sync(unsigned mask, T value, int* all_match);

KB_SHUFFLES_AND_MATCHES(int)
KB_SHUFFLES_AND_MATCHES(unsigned)
KB_SHUFFLES_AND_MATCHES(long)
KB_SHUFFLES_AND_MATCHES(unsigned long)
KB_SHUFFLES_AND_MATCHES(long long)
KB_SHUFFLES_AND_MATCHES(unsigned long long)
KB_SHUFFLES_AND_MATCHES(float)
KB_SHUFFLES_AND_MATCHES(double)
KB_SHUFFLES(__half)
KB_SHUFFLES(__half2)
KB_SHUFFLES(__nv_bfloat16)
KB_SHUFFLES(__nv_bfloat162)

#undef KB_SHUFFLES_AND_MATCHES
#undef KB_SHUFFLES
#undef KB_BLOCK_LEVEL
#endif
