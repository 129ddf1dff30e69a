// CUDA's loads and stores with a cache hint. On the CPU they are plain ones.
#pragma once

#include <kernelbind/detail/config.h>
#include <kernelbind/emulation/halves.h>
#include <kernelbind/emulation/operands.h>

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
