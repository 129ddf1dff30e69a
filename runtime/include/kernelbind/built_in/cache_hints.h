// CUDA's loads and stores with a cache hint.
#pragma once

#include <kernelbind/built_in/ptx.h>
#include <kernelbind/built_in/vectors.h>
#include <kernelbind/emulation/operands.h>

namespace kb::inline KB_BACKEND::detail::gpu {

// The memory does not change while the kernel runs, so this load may be moved or merged like a computation.
template <class T>
KB_INTRINSIC T load_read_only(const T* address) {
  registers<T> bits;
  KB_ASM(
      (text("ld.global.nc", registers<T>::type, " ", registers<T>::list, ", [%4];")) : KB_OUTPUTS(bits) : "l"(address));
  return bits.value();
}

template <text Hint, class T>
KB_INTRINSIC T load(const T* address) {
  registers<T> bits;
  KB_ASM volatile((text("ld.global.", Hint, registers<T>::type, " ", registers<T>::list, ", [%4];")) : KB_OUTPUTS(
      bits) : "l"(address) : "memory");
  return bits.value();
}

template <text Hint, class T>
KB_INTRINSIC void store(T* address, T value) {
  const registers<T> bits(value);
  KB_ASM volatile(
      (text("st.global.", Hint, registers<T>::type, " [%4], ", registers<T>::list, ";")) : : KB_INPUTS(bits),
      "l"(address) : "memory");
}

}  // namespace kb::inline KB_BACKEND::detail::gpu

template <kb::detail::emulation::hintable T>
KB_INTRINSIC T __ldg(const T* address) {
  return kb::detail::gpu::load_read_only(address);
}

#define KB_HINTED_LOAD(hint)                      \
  template <kb::detail::emulation::hintable T>    \
  KB_INTRINSIC T __ld##hint(const T* address) {   \
    return kb::detail::gpu::load<#hint>(address); \
  }
#define KB_HINTED_STORE(hint)                                               \
  template <kb::detail::emulation::hintable T>                              \
  KB_INTRINSIC void __st##hint(T* address, std::type_identity_t<T> value) { \
    kb::detail::gpu::store<#hint>(address, value);                          \
  }

KB_HINTED_LOAD(ca)
KB_HINTED_LOAD(cg)
KB_HINTED_LOAD(cs)
KB_HINTED_LOAD(lu)
KB_HINTED_LOAD(cv)
KB_HINTED_STORE(wb)
KB_HINTED_STORE(cg)
KB_HINTED_STORE(cs)
KB_HINTED_STORE(wt)

#undef KB_HINTED_STORE
#undef KB_HINTED_LOAD
