// A pair of 16-bit floats and its functions. halves.h reads this once per format, so it has no include guard.

struct alignas(4) KB_PAIR {
  KB_HALF x, y;

  KB_PAIR() = default;
  constexpr KB_PAIR(KB_HALF low, KB_HALF high) : x(low), y(high) {}
};

inline KB_PAIR KB_NAMED(make_, 2)(KB_HALF low, KB_HALF high) { return {low, high}; }
inline KB_PAIR KB_NAMED(__halves2, 2)(KB_HALF low, KB_HALF high) { return {low, high}; }
inline KB_PAIR KB_NAMED(__float2, 2_rn)(float both) { return {both, both}; }
inline KB_PAIR KB_NAMED(__floats2, 2_rn)(float low, float high) { return {low, high}; }
inline KB_PAIR KB_NAMED(__float22, 2_rn)(float2 v) { return {v.x, v.y}; }
inline float2 KB_NAMED(__, 22float2)(KB_PAIR v) { return {v.x, v.y}; }

inline float __low2float(KB_PAIR v) { return v.x; }
inline float __high2float(KB_PAIR v) { return v.y; }
inline KB_HALF KB_NAMED(__low2, )(KB_PAIR v) { return v.x; }
inline KB_HALF KB_NAMED(__high2, )(KB_PAIR v) { return v.y; }
inline KB_PAIR KB_NAMED(__low2, 2)(KB_PAIR v) { return {v.x, v.x}; }
inline KB_PAIR KB_NAMED(__high2, 2)(KB_PAIR v) { return {v.y, v.y}; }
inline KB_PAIR KB_NAMED(__lows2, 2)(KB_PAIR a, KB_PAIR b) { return {a.x, b.x}; }
inline KB_PAIR KB_NAMED(__highs2, 2)(KB_PAIR a, KB_PAIR b) { return {a.y, b.y}; }
inline KB_PAIR __lowhigh2highlow(KB_PAIR v) { return {v.y, v.x}; }

// NOLINTBEGIN(bugprone-macro-parentheses): op is an operator.
#define KB_UNARY(where, name, scalar) \
  where inline KB_PAIR name(KB_PAIR v) { return {scalar(v.x), scalar(v.y)}; }
#define KB_BINARY(name, scalar) \
  inline KB_PAIR name(KB_PAIR a, KB_PAIR b) { return {scalar(a.x, b.x), scalar(a.y, b.y)}; }
#define KB_NATIVE(name, scalar, group, instruction) \
  inline KB_PAIR name(KB_PAIR a, KB_PAIR b) {       \
    KB_TRY_INSTRUCTION(group, instruction, a, b);   \
    return {scalar(a.x, b.x), scalar(a.y, b.y)};    \
  }
#define KB_OPERATORS(name, op)                                            \
  inline KB_PAIR operator op(KB_PAIR a, KB_PAIR b) { return name(a, b); } \
  inline KB_PAIR& operator op## = (KB_PAIR & a, KB_PAIR b) { return a = name(a, b); }
#define KB_ARITHMETIC(name, op)                                       \
  KB_NATIVE(__h##name##2, __h##name, arithmetic, #name)               \
  KB_NATIVE(__h##name##2_rn, __h##name##_rn, arithmetic, #name ".rn") \
  KB_BINARY(__h##name##2_sat, __h##name##_sat)                        \
  KB_OPERATORS(__h##name##2, op)
// NOLINTEND(bugprone-macro-parentheses)

// __hlt2 gives 1 or 0 in each element. __hblt2 and the operator tell whether the comparison holds in both.
#define KB_COMPARISON(name, op)                                                                          \
  inline KB_PAIR __h##name##2(KB_PAIR a, KB_PAIR b) {                                                    \
    return {__h##name(a.x, b.x) ? 1.0f : 0.0f, __h##name(a.y, b.y) ? 1.0f : 0.0f};                       \
  }                                                                                                      \
  inline bool __hb##name##2(KB_PAIR a, KB_PAIR b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  inline bool operator op(KB_PAIR a, KB_PAIR b) { return operator op(a.x, b.x) && operator op(a.y, b.y); }

KB_ARITHMETIC(add, +)
KB_ARITHMETIC(sub, -)
KB_ARITHMETIC(mul, *)
KB_BINARY(__h2div, __hdiv)
KB_OPERATORS(__h2div, /)
KB_NATIVE(__hmin2, __hmin, extremes, "min")
KB_NATIVE(__hmax2, __hmax, extremes, "max")

KB_COMPARISON(eq, ==)
KB_COMPARISON(ne, !=)
KB_COMPARISON(lt, <)
KB_COMPARISON(le, <=)
KB_COMPARISON(gt, >)
KB_COMPARISON(ge, >=)

KB_UNARY(, __habs2, __habs)
KB_UNARY(, __hneg2, __hneg)
KB_UNARY(, operator-, __hneg)
inline KB_PAIR operator+(KB_PAIR v) { return v; }

KB_UNARY(KB_DEVICE_ONLY, h2ceil, hceil)
KB_UNARY(KB_DEVICE_ONLY, h2floor, hfloor)
KB_UNARY(KB_DEVICE_ONLY, h2rint, hrint)
KB_UNARY(KB_DEVICE_ONLY, h2trunc, htrunc)
KB_UNARY(KB_DEVICE_ONLY, h2rcp, hrcp)
KB_UNARY(KB_DEVICE_ONLY, h2sqrt, hsqrt)
KB_UNARY(KB_DEVICE_ONLY, h2rsqrt, hrsqrt)
KB_UNARY(KB_DEVICE_ONLY, h2exp, hexp)
KB_UNARY(KB_DEVICE_ONLY, h2exp2, hexp2)
KB_UNARY(KB_DEVICE_ONLY, h2exp10, hexp10)
KB_UNARY(KB_DEVICE_ONLY, h2log, hlog)
KB_UNARY(KB_DEVICE_ONLY, h2log2, hlog2)
KB_UNARY(KB_DEVICE_ONLY, h2log10, hlog10)
KB_UNARY(KB_DEVICE_ONLY, h2sin, hsin)
KB_UNARY(KB_DEVICE_ONLY, h2cos, hcos)
KB_UNARY(KB_DEVICE_ONLY, h2tanh, htanh)

#undef KB_COMPARISON
#undef KB_ARITHMETIC
#undef KB_OPERATORS
#undef KB_NATIVE
#undef KB_BINARY
#undef KB_UNARY
