// CUDA's vector types, with its sizes and alignments. Like CUDA's, they have no operators: see vector_math.h.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses): name is being declared.
#define KB_VECTOR4(name, T, alignment) \
  struct alignas(alignment) name {     \
    T x, y, z, w;                      \
  };                                   \
  inline name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }
// NOLINTEND(bugprone-macro-parentheses)

// Two and four elements are aligned to their size, up to 16 bytes.
#define KB_VECTORS(stem, T)                                          \
  struct stem##1 { T x; };                                           \
  struct alignas(2 * sizeof(T)) stem##2 { T x, y; };                 \
  struct stem##3 { T x, y, z; };                                     \
  inline stem##1 make_##stem##1(T x) { return {x}; }                 \
  inline stem##2 make_##stem##2(T x, T y) { return {x, y}; }         \
  inline stem##3 make_##stem##3(T x, T y, T z) { return {x, y, z}; } \
  KB_VECTOR4(stem##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

// CUDA 13 prefers these spellings, which name the alignment, to double4 and its like.
#define KB_WIDE_VECTORS(stem, T) \
  KB_VECTORS(stem, T)            \
  KB_VECTOR4(stem##4_16a, T, 16) \
  KB_VECTOR4(stem##4_32a, T, 32)

KB_VECTORS(char, signed char)
KB_VECTORS(uchar, unsigned char)
KB_VECTORS(short, short)
KB_VECTORS(ushort, unsigned short)
KB_VECTORS(int, int)
KB_VECTORS(uint, unsigned)
KB_VECTORS(float, float)
KB_WIDE_VECTORS(long, long)
KB_WIDE_VECTORS(ulong, unsigned long)
KB_WIDE_VECTORS(longlong, long long)
KB_WIDE_VECTORS(ulonglong, unsigned long long)
KB_WIDE_VECTORS(double, double)

#undef KB_WIDE_VECTORS
#undef KB_VECTORS
#undef KB_VECTOR4

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
