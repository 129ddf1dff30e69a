// CUDA's atomic functions. Those for the 16-bit floats are in halves.h.
#pragma once

#include <kernelbind/built_in/maths.h>
#include <kernelbind/built_in/ptx.h>

namespace kb::inline KB_BACKEND::detail::gpu {

// While this exists, the compiler moves no access into its scope or out of it. CUDA's atomics are relaxed, but nvcc
// keeps them in program order, and locks that were written without a fence rely on that.
struct in_program_order {
  KB_INTRINSIC in_program_order() { KB_ASM volatile("" :: : "memory"); }
  KB_INTRINSIC ~in_program_order() { KB_ASM volatile("" :: : "memory"); }
};

template <text Name, class T>
KB_INTRINSIC T atom(T* address, T value) {
  word<T> old;
  KB_ASM volatile((text("atom", Name, " %0, [%1], %2;")) : (output<T>)(old) : "l"(address),
                  (input<T>)(to_word(value)) : "memory");
  return __builtin_bit_cast(T, old);
}

template <text Scope, class T>
KB_INTRINSIC T compare_and_swap(T* address, T expected, T value) {
  constexpr text type = sizeof(T) == 2 ? ".b16" : sizeof(T) == 4 ? ".b32" : ".b64";
  T old;
  KB_ASM volatile((text("atom", Scope, ".cas", type, " %0, [%1], %2, %3;")) : (output<T>)(old) : "l"(address),
                  (input<T>)(expected), (input<T>)(value) : "memory");
  return old;
}

// Replaces a value by next(value) where the GPU has no instruction for that. One of 16 bits shares a word of 32.
template <class T, class Function>
KB_INTRINSIC T update(T* address, Function next) {
  using cell = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  const unsigned offset = sizeof(T) == 2 ? reinterpret_cast<size_t>(address) & 2 : 0;
  cell* const whole = reinterpret_cast<cell*>(reinterpret_cast<char*>(address) - offset);
  for (cell seen = *whole;;) {
    const auto old = static_cast<word<T>>(seen >> 8 * offset);
    const cell change = old ^ to_word<T>(next(__builtin_bit_cast(T, old)));
    const cell expected = seen;
    seen = compare_and_swap<"">(whole, expected, expected ^ change << 8 * offset);
    if (seen == expected) return __builtin_bit_cast(T, old);
  }
}

KB_INTRINSIC double add(double* address, double value) {
  if constexpr (kb_gpu_target >= 60) return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
  targets<60>();
  return update(address, [value](double old) { return __dadd_rn(old, value); });
}

template <class T>
KB_INTRINSIC T exchange(T* address, T value) {
  return __builtin_bit_cast(T,
                            __atomic_exchange_n(reinterpret_cast<word<T>*>(address), to_word(value), __ATOMIC_RELAXED));
}

}  // namespace kb::inline KB_BACKEND::detail::gpu

// The plain forms are Clang's own atomics, from which it can tell shared memory from global. A GPU before compute
// capability 6.0 has no other scope than the device's.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define KB_SCOPED(name, plain, T, instruction)                                                     \
  KB_INTRINSIC T name(T* address, T value) {                                                       \
    if (kb::detail::gpu::targets<60>()) return kb::detail::gpu::atom<instruction>(address, value); \
    return plain(address, value);                                                                  \
  }
#define KB_ATOMIC(name, T, instruction, ...)           \
  KB_INTRINSIC T name(T* address, T value) {           \
    const kb::detail::gpu::in_program_order order;     \
    return __VA_ARGS__;                                \
  }                                                    \
  KB_SCOPED(name##_block, name, T, ".cta" instruction) \
  KB_SCOPED(name##_system, name, T, ".sys" instruction)
#define KB_FETCH(name, operation, T, type) \
  KB_ATOMIC(name, T, "." #operation type, __atomic_fetch_##operation(address, value, __ATOMIC_RELAXED))
#define KB_EXCHANGE(T, bits) KB_ATOMIC(atomicExch, T, ".exch" bits, kb::detail::gpu::exchange(address, value))
#define KB_ORDER_AND_BITS(T, type, bits) \
  KB_FETCH(atomicMin, min, T, type)      \
  KB_FETCH(atomicMax, max, T, type)      \
  KB_FETCH(atomicAnd, and, T, bits)      \
  KB_FETCH(atomicOr, or, T, bits)        \
  KB_FETCH(atomicXor, xor, T, bits)
#define KB_CAS(name, scope, T)                                                                    \
  KB_INTRINSIC T name(T* address, T expected, T value) {                                          \
    using namespace kb::detail::gpu;                                                              \
    return sizeof(scope) > 1 && targets<60>() ? compare_and_swap<scope>(address, expected, value) \
                                              : compare_and_swap<"">(address, expected, value);   \
  }
#define KB_INTEGER(T, type, bits)    \
  KB_ORDER_AND_BITS(T, type, bits)   \
  KB_FETCH(atomicAdd, add, T, type)  \
  KB_EXCHANGE(T, bits)               \
  KB_CAS(atomicCAS, "", T)           \
  KB_CAS(atomicCAS_block, ".cta", T) \
  KB_CAS(atomicCAS_system, ".sys", T)
#define KB_SUBTRACT(scope, T) \
  KB_INTRINSIC T atomicSub##scope(T* address, T value) { return atomicAdd##scope(address, static_cast<T>(0U - value)); }
// NOLINTEND(bugprone-macro-parentheses)

KB_INTEGER(int, ".s32", ".b32")
KB_INTEGER(unsigned, ".u32", ".b32")
KB_INTEGER(unsigned long long, ".u64", ".b64")
KB_ORDER_AND_BITS(long long, ".s64", ".b64")
KB_FETCH(atomicAdd, add, float, ".f32")
KB_EXCHANGE(float, ".b32")
KB_ATOMIC(atomicAdd, double, ".add.f64", kb::detail::gpu::add(address, value))
KB_ATOMIC(atomicInc, unsigned, ".inc.u32", __nvvm_atom_inc_gen_ui(address, value))
KB_ATOMIC(atomicDec, unsigned, ".dec.u32", __nvvm_atom_dec_gen_ui(address, value))
KB_SUBTRACT(, int)
KB_SUBTRACT(, unsigned)
KB_SUBTRACT(_block, int)
KB_SUBTRACT(_block, unsigned)
KB_SUBTRACT(_system, int)
KB_SUBTRACT(_system, unsigned)

KB_INTRINSIC unsigned short atomicCAS(unsigned short* address, unsigned short expected, unsigned short value) {
  using namespace kb::detail::gpu;
  if (targets<70>()) return compare_and_swap<"">(address, expected, value);
  return update(address, [=](unsigned short old) { return old == expected ? value : old; });
}

#undef KB_SUBTRACT
#undef KB_INTEGER
#undef KB_CAS
#undef KB_ORDER_AND_BITS
#undef KB_EXCHANGE
#undef KB_FETCH
#undef KB_ATOMIC
#undef KB_SCOPED
