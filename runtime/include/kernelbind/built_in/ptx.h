// How the vocabulary writes the instructions for which Clang has no function, or none on every target.
#pragma once

#include <kernelbind/built_in/language.h>
#include <kernelbind/detail/config.h>

#include <type_traits>

// Clang assumes that any asm may be a barrier, and then does not unroll a loop of unknown length around it.
#define KB_ASM [[clang::noconvergent]] asm

namespace kb::inline KB_BACKEND::detail::gpu {

// A string that is joined at compile time, for a template argument or an asm statement.
struct text {
  char characters[112] = {};
  unsigned length = 0;

  template <class... Parts>
  constexpr text(const Parts&... parts) {
    (append(parts), ...);
  }

  constexpr const char* data() const { return characters; }
  constexpr unsigned size() const { return length; }

 private:
  constexpr void append(const text& part) { append(part.data()); }
  constexpr void append(const char* part) {
    while (*part != '\0') characters[length++] = *part++;
  }
};

// Whether this PTX is for sm_`Target` or later. If not, it leaves the comment by which the compiler knows to make a
// second text for such GPUs. The optimiser drops the comment together with any code that no kernel reaches.
template <int Target>
KB_INTRINSIC bool targets() {
  if constexpr (kb_gpu_target < Target) KB_ASM volatile("// kernelbind: native from sm_%0" ::"n"(Target));
  return kb_gpu_target >= Target;
}

// PTX's untyped registers suit any instruction of their width, so every operand travels as its bits.
template <class T>
using word = std::conditional_t<sizeof(T) == 1, unsigned char,
                                std::conditional_t<sizeof(T) == 2, unsigned short,
                                                   std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>>;

template <class T>
KB_INTRINSIC word<T> to_word(T value) {
  return __builtin_bit_cast(word<T>, value);
}

template <class T>
inline constexpr text input = sizeof(T) <= 2   ? "h"
                              : sizeof(T) == 4 ? "r"
                                               : "l";
template <class T>
inline constexpr text output("=", input<T>);

// These run an instruction that only computes, with one to three operands.
template <text Name, class Result, class A>
KB_INTRINSIC Result compute(A a) {
  word<Result> result;
  KB_ASM((text(Name, " %0, %1;")) : (output<Result>)(result) : (input<A>)(to_word(a)));
  return __builtin_bit_cast(Result, result);
}

template <text Name, class Result, class A>
KB_INTRINSIC Result compute(A a, A b) {
  word<Result> result;
  KB_ASM((text(Name, " %0, %1, %2;")) : (output<Result>)(result) : (input<A>)(to_word(a)), (input<A>)(to_word(b)));
  return __builtin_bit_cast(Result, result);
}

template <text Name, class Result, class A>
KB_INTRINSIC Result compute(A a, A b, A c) {
  word<Result> result;
  KB_ASM((text(Name, " %0, %1, %2, %3;")) : (output<Result>)(result) : (input<A>)(to_word(a)), (input<A>)(to_word(b)),
         (input<A>)(to_word(c)));
  return __builtin_bit_cast(Result, result);
}

// A value of 1 to 16 bytes, as the operands %0 to %3 of a load or a store. Only those that `list` names are used.
template <class T>
struct registers {
  static constexpr text type = sizeof(T) == 1   ? ".b8"
                               : sizeof(T) == 2 ? ".b16"
                               : sizeof(T) == 4 ? ".b32"
                               : sizeof(T) == 8 ? ".v2.b32"
                                                : ".v4.b32";
  static constexpr text list = sizeof(T) <= 4 ? "{%0}" : sizeof(T) == 8 ? "{%0, %1}" : "{%0, %1, %2, %3}";

  unsigned words[4] = {};

  registers() = default;
  KB_INTRINSIC explicit registers(const T& from) { __builtin_memcpy(words, &from, sizeof from); }

  KB_INTRINSIC T value() const {
    T result;
    __builtin_memcpy(static_cast<void*>(&result), words, sizeof result);
    return result;
  }
};

}  // namespace kb::inline KB_BACKEND::detail::gpu

#define KB_OUTPUTS(bits) "=r"(bits.words[0]), "=r"(bits.words[1]), "=r"(bits.words[2]), "=r"(bits.words[3])
#define KB_INPUTS(bits) "r"(bits.words[0]), "r"(bits.words[1]), "r"(bits.words[2]), "r"(bits.words[3])
