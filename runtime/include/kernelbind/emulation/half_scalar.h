// One 16-bit floating-point type and its functions. halves.h reads this once per format, so it has no include guard.
//
// Arithmetic is done in float. That has more than twice the digits, so rounding twice gives the same as rounding once.
// Operators are called by name, which spares the compiler hundreds of built-in candidates for each use.

struct KB_RAW {
  unsigned short x;
};

struct KB_HALF {
  KB_HALF() = default;
  constexpr KB_HALF(KB_RAW raw) : bits_(raw.x) {}
  explicit KB_HALF(KB_OTHER_HALF x);

  // CUDA has a constructor for each type. With those, Clang would try every conversion below against every one of them
  // at each copy, which doubles the time to parse a small kernel.
  template <kb::detail::emulation::number T>
  KB_HALF(T x) : bits_(kb::detail::emulation::encode<KB_FORMAT>(+x)) {}

  // CUDA has no assignment from long, so that is ambiguous here too.
  KB_HALF& operator=(KB_RAW raw) { return *this = KB_HALF(raw); }
  KB_HALF& operator=(float x) { return *this = KB_HALF(x); }
  KB_HALF& operator=(double x) { return *this = KB_HALF(x); }
  KB_HALF& operator=(short n) { return *this = KB_HALF(n); }
  KB_HALF& operator=(unsigned short n) { return *this = KB_HALF(n); }
  KB_HALF& operator=(int n) { return *this = KB_HALF(n); }
  KB_HALF& operator=(unsigned n) { return *this = KB_HALF(n); }
  KB_HALF& operator=(long long n) { return *this = KB_HALF(n); }
  KB_HALF& operator=(unsigned long long n) { return *this = KB_HALF(n); }

  // There are as many conversions as in CUDA, so that mixed arithmetic such as h * 2.0f is ambiguous here too.
  operator KB_RAW() const { return {bits_}; }
  operator float() const { return kb::detail::emulation::decode<KB_FORMAT>(bits_); }
  constexpr operator bool() const { return (bits_ & 0x7fff) != 0; }
  operator char() const { return truncated<char>(); }
  operator signed char() const { return truncated<signed char>(); }
  operator unsigned char() const { return truncated<unsigned char>(); }
  operator short() const { return truncated<short>(); }
  operator unsigned short() const { return truncated<unsigned short>(); }
  operator int() const { return truncated<int>(); }
  operator unsigned() const { return truncated<unsigned>(); }
  operator long() const { return truncated<long>(); }
  operator unsigned long() const { return truncated<unsigned long>(); }
  operator long long() const { return truncated<long long>(); }
  operator unsigned long long() const { return truncated<unsigned long long>(); }

 private:
  template <class Integer>
  Integer truncated() const {
    return kb::detail::emulation::to_integer<Integer, kb::detail::emulation::rounding::rz>(operator float());
  }

  unsigned short bits_;
};

inline unsigned short KB_NAMED(__, _as_ushort)(KB_HALF x) { return x.operator KB_RAW().x; }
inline short KB_NAMED(__, _as_short)(KB_HALF x) { return static_cast<short>(x.operator KB_RAW().x); }
inline KB_HALF KB_NAMED(__ushort_as_, )(unsigned short bits) { return KB_RAW{bits}; }
inline KB_HALF KB_NAMED(__short_as_, )(short bits) { return KB_RAW{static_cast<unsigned short>(bits)}; }

inline float KB_NAMED(__, 2float)(KB_HALF x) { return x; }
inline KB_HALF KB_NAMED(__float2, )(float x) { return x; }
inline KB_HALF KB_NAMED(__double2, )(double x) { return x; }
inline signed char KB_NAMED(__, 2char_rz)(KB_HALF x) { return x; }
inline unsigned char KB_NAMED(__, 2uchar_rz)(KB_HALF x) { return x; }

#define KB_TO_HALF(where, name, T, mode)                                                               \
  where inline KB_HALF KB_NAMED(__##name##2, _##mode)(T x) {                                           \
    return KB_RAW{kb::detail::emulation::encode<KB_FORMAT, kb::detail::emulation::rounding::mode>(x)}; \
  }
#define KB_FROM_HALF(where, name, T, mode)                                                        \
  where inline T KB_NAMED(__, 2##name##_##mode)(KB_HALF x) {                                      \
    return kb::detail::emulation::to_integer<T, kb::detail::emulation::rounding::mode, float>(x); \
  }
#define KB_INTEGER_CONVERSIONS(name, T)               \
  KB_TO_HALF(, name, T, rn)                           \
  KB_TO_HALF(KB_DEVICE_ONLY_IF_BFLOAT16, name, T, rz) \
  KB_TO_HALF(KB_DEVICE_ONLY_IF_BFLOAT16, name, T, ru) \
  KB_TO_HALF(KB_DEVICE_ONLY_IF_BFLOAT16, name, T, rd) \
  KB_FROM_HALF(, name, T, rz)                         \
  KB_FROM_HALF(KB_DEVICE_ONLY, name, T, rn)           \
  KB_FROM_HALF(KB_DEVICE_ONLY, name, T, ru)           \
  KB_FROM_HALF(KB_DEVICE_ONLY, name, T, rd)

KB_TO_HALF(, float, float, rn)
KB_TO_HALF(, float, float, rz)
KB_TO_HALF(, float, float, ru)
KB_TO_HALF(, float, float, rd)
KB_INTEGER_CONVERSIONS(short, short)
KB_INTEGER_CONVERSIONS(ushort, unsigned short)
KB_INTEGER_CONVERSIONS(int, int)
KB_INTEGER_CONVERSIONS(uint, unsigned)
KB_INTEGER_CONVERSIONS(ll, long long)
KB_INTEGER_CONVERSIONS(ull, unsigned long long)

#undef KB_INTEGER_CONVERSIONS
#undef KB_FROM_HALF
#undef KB_TO_HALF

// NOLINTBEGIN(bugprone-macro-parentheses): op is an operator.
#define KB_OPERATORS(name, op)                                            \
  inline KB_HALF operator op(KB_HALF a, KB_HALF b) { return name(a, b); } \
  inline KB_HALF& operator op## = (KB_HALF & a, KB_HALF b) { return a = name(a, b); }
#define KB_ARITHMETIC(name, op, instruction)               \
  inline KB_HALF name(KB_HALF a, KB_HALF b) {              \
    KB_TRY_INSTRUCTION(arithmetic, instruction, a, b);     \
    return static_cast<float>(a) op static_cast<float>(b); \
  }
// A GPU may fuse the plain instruction with its neighbour, but not the one that names its rounding.
#define KB_ARITHMETIC_AND_VARIANTS(name, op)     \
  KB_ARITHMETIC(__h##name, op, #name)            \
  KB_ARITHMETIC(__h##name##_rn, op, #name ".rn") \
  KB_OPERATORS(__h##name, op)                    \
  inline KB_HALF __h##name##_sat(KB_HALF a, KB_HALF b) { return kb::detail::emulation::saturate(__h##name(a, b)); }

// If an operand is NaN, the plain function is false and the one that ends in u ("unordered") is true.
#define KB_COMPARISON(name, op)                                                                            \
  inline bool operator op(KB_HALF a, KB_HALF b) { return static_cast<float>(a) op static_cast<float>(b); } \
  inline bool name(KB_HALF a, KB_HALF b) { return operator op(a, b) && !__hisnan(a) && !__hisnan(b); }     \
  inline bool name##u(KB_HALF a, KB_HALF b) { return operator op(a, b) || __hisnan(a) || __hisnan(b); }
// NOLINTEND(bugprone-macro-parentheses)

inline bool __hisnan(KB_HALF x) { return kb::detail::emulation::is_nan<float>(x); }
inline int __hisinf(KB_HALF x) {
  const float value = x;
  return (value == kb::detail::emulation::infinity<float>)-(value == -kb::detail::emulation::infinity<float>);
}

KB_ARITHMETIC_AND_VARIANTS(add, +)
KB_ARITHMETIC_AND_VARIANTS(sub, -)
KB_ARITHMETIC_AND_VARIANTS(mul, *)
inline KB_HALF __hdiv(KB_HALF a, KB_HALF b) { return static_cast<float>(a) / static_cast<float>(b); }
KB_OPERATORS(__hdiv, /)
KB_COMPARISON(__heq, ==)
KB_COMPARISON(__hne, !=)
KB_COMPARISON(__hlt, <)
KB_COMPARISON(__hle, <=)
KB_COMPARISON(__hgt, >)
KB_COMPARISON(__hge, >=)

#undef KB_COMPARISON
#undef KB_ARITHMETIC_AND_VARIANTS
#undef KB_ARITHMETIC
#undef KB_OPERATORS

inline KB_HALF __hneg(KB_HALF x) { return KB_RAW{static_cast<unsigned short>(x.operator KB_RAW().x ^ 0x8000)}; }
inline KB_HALF __habs(KB_HALF x) { return KB_RAW{static_cast<unsigned short>(x.operator KB_RAW().x & 0x7fff)}; }
inline KB_HALF operator+(KB_HALF x) { return x; }
inline KB_HALF operator-(KB_HALF x) { return __hneg(x); }
inline KB_HALF& operator++(KB_HALF& x) { return x = __hadd(x, KB_HALF(1.0f)); }
inline KB_HALF& operator--(KB_HALF& x) { return x = __hsub(x, KB_HALF(1.0f)); }
inline KB_HALF operator++(KB_HALF& x, int) {
  const KB_HALF old = x;
  operator++(x);
  return old;
}
inline KB_HALF operator--(KB_HALF& x, int) {
  const KB_HALF old = x;
  operator--(x);
  return old;
}

inline KB_HALF __hmin(KB_HALF a, KB_HALF b) {
  KB_TRY_INSTRUCTION(extremes, "min", a, b);
  return kb::detail::emulation::lesser<float>(a, b);
}
inline KB_HALF __hmax(KB_HALF a, KB_HALF b) {
  KB_TRY_INSTRUCTION(extremes, "max", a, b);
  return kb::detail::emulation::greater<float>(a, b);
}
inline KB_HALF __hmin_nan(KB_HALF a, KB_HALF b) { return __hisnan(a) || __hisnan(b) ? __hadd(a, b) : __hmin(a, b); }
inline KB_HALF __hmax_nan(KB_HALF a, KB_HALF b) { return __hisnan(a) || __hisnan(b) ? __hadd(a, b) : __hmax(a, b); }

KB_DEVICE_ONLY inline KB_HALF hceil(KB_HALF x) { return ceilf(x); }
KB_DEVICE_ONLY inline KB_HALF hfloor(KB_HALF x) { return floorf(x); }
KB_DEVICE_ONLY inline KB_HALF hrint(KB_HALF x) { return rintf(x); }
KB_DEVICE_ONLY inline KB_HALF htrunc(KB_HALF x) { return truncf(x); }
KB_DEVICE_ONLY inline KB_HALF hrcp(KB_HALF x) { return 1 / static_cast<float>(x); }
KB_DEVICE_ONLY inline KB_HALF hsqrt(KB_HALF x) { return sqrtf(x); }
KB_DEVICE_ONLY inline KB_HALF hrsqrt(KB_HALF x) { return rsqrtf(x); }
KB_DEVICE_ONLY inline KB_HALF hexp(KB_HALF x) { return expf(x); }
KB_DEVICE_ONLY inline KB_HALF hexp2(KB_HALF x) { return exp2f(x); }
KB_DEVICE_ONLY inline KB_HALF hexp10(KB_HALF x) { return exp10f(x); }
KB_DEVICE_ONLY inline KB_HALF hlog(KB_HALF x) { return logf(x); }
KB_DEVICE_ONLY inline KB_HALF hlog2(KB_HALF x) { return log2f(x); }
KB_DEVICE_ONLY inline KB_HALF hlog10(KB_HALF x) { return log10f(x); }
KB_DEVICE_ONLY inline KB_HALF hsin(KB_HALF x) { return sinf(x); }
KB_DEVICE_ONLY inline KB_HALF hcos(KB_HALF x) { return cosf(x); }
KB_DEVICE_ONLY inline KB_HALF htanh(KB_HALF x) { return tanhf(x); }
