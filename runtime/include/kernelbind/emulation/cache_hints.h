// CUDA's loads and stores with a cache hint. On the CPU they are plain ones.
#pragma once

#include <kernelbind/detail/config.h>
#include <kernelbind/emulation/halves.h>
#include <kernelbind/emulation/scalar.h>
#include <kernelbind/emulation/vectors.h>

namespace kb::inline KB_BACKEND::detail::emulation {

// The types for which CUDA has overloads of these functions.
template <class T>
concept hintable = one_of<T, char, signed char, short, int, long, long long, unsigned char, unsigned short, unsigned,
                          unsigned long, unsigned long long, float, double, char2, char4, short2, short4, int2, int4,
                          longlong2, uchar2, uchar4, ushort2, ushort4, uint2, uint4, ulonglong2, float2, float4,
                          double2, __half, __half2, __nv_bfloat16, __nv_bfloat162>;

}  // namespace kb::inline KB_BACKEND::detail::emulation

#define KB_HINTED_LOAD(name)                       \
  template <kb::detail::emulation::hintable T>     \
  KB_DEVICE_ONLY inline T name(const T* address) { \
    return *address;                               \
  }
#define KB_HINTED_STORE(name)                                                  \
  template <kb::detail::emulation::hintable T>                                 \
  KB_DEVICE_ONLY inline void name(T* address, std::type_identity_t<T> value) { \
    *address = value;                                                          \
  }

KB_HINTED_LOAD(__ldg)
KB_HINTED_LOAD(__ldca)
KB_HINTED_LOAD(__ldcg)
KB_HINTED_LOAD(__ldcs)
KB_HINTED_LOAD(__ldlu)
KB_HINTED_LOAD(__ldcv)
KB_HINTED_STORE(__stwb)
KB_HINTED_STORE(__stcg)
KB_HINTED_STORE(__stcs)
KB_HINTED_STORE(__stwt)

#undef KB_HINTED_STORE
#undef KB_HINTED_LOAD
