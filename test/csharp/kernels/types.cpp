// Each row of the type table, as a value and as an element.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <kernelbind/kernel.h>

enum color { red, green = 5, blue = -2 };
enum wide_mask { top_bit = 0x80000000u };
enum class level : std::uint8_t { low = 1, high = 255 };
enum class huge : std::int64_t { least = INT64_MIN, most = INT64_MAX };

struct flags {
  bool a, b;
  short c;
};

#pragma pack(push, 1)
struct packed {
  char tag;
  double value;
  std::uint16_t count;
};
#pragma pack(pop)

struct point {
  float x, y;
};

struct alignas(32) polygon {
  bool visible[3];
  point corners[3];
  float matrix[2][3];
  std::array<float3, 2> normals;
  level levels[2];
};

struct identified {
  int id;
};

struct variant : identified {
  union {
    float real;
    std::uint32_t bits;
  };
};

struct nothing {};

template <class T, int N>
struct tuple_of {
  T items[N];
};

KB_KERNEL void widths(kb::index<1>, std::uint64_t a, std::size_t b, std::ptrdiff_t c, std::int8_t d, char e,
                      std::byte f, color g, wide_mask h, level j, huge k, bool l, kb::view<std::int64_t> out) {
  kb::over(1);
  int n = 0;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): the sign is what is tested.
  const auto put = [&](auto value) { out[n++] = static_cast<std::int64_t>(value); };
  put(a), put(b), put(c), put(d), put(static_cast<unsigned char>(e)), put(f), put(g), put(h), put(j), put(k), put(l);
}

KB_KERNEL void swap_flags(kb::index<1> i, kb::view<flags> data) {
  data[i] = {data[i].b, data[i].a, static_cast<short>(-data[i].c)};
}

KB_KERNEL void bump(kb::index<1> i, packed step, kb::view<packed> data) {
  data[i].tag = static_cast<char>(data[i].tag + step.tag);
  data[i].value += step.value;
  data[i].count += step.count;
}

KB_KERNEL void transform(kb::index<1> i, const polygon& by, kb::view<polygon> data) {
  polygon& p = data[i];
  for (int k = 0; k < 3; ++k) {
    const point old = p.corners[k];
    p.corners[k].x = by.matrix[0][0] * old.x + by.matrix[0][1] * old.y + by.matrix[0][2];
    p.corners[k].y = by.matrix[1][0] * old.x + by.matrix[1][1] * old.y + by.matrix[1][2];
    p.visible[k] = !p.visible[k];
  }
  p.normals[1] = p.normals[0];
  p.levels[1] = by.levels[0];
}

KB_KERNEL void mix(kb::index<1> i, variant v, nothing, tuple_of<short, 3> t, std::array<int, 2> pair, __half2 halves,
                   dim3 size, kb::view<variant> out) {
  out[i].id = v.id + t.items[2] + pair[1] + static_cast<int>(__high2float(halves)) + static_cast<int>(size.z);
  out[i].real = -v.real;
}

KB_KERNEL void scale(kb::index<1> i, float4 by, kb::view<float4> data) {
  const float4 v = data[i];
  data[i] = make_float4(v.x * by.x, v.y * by.y, v.z * by.z, v.w * by.w);
}

KB_KERNEL void invert(kb::index<1> i, bool really, kb::view<bool> data) { data[i] = data[i] != really; }

KB_KERNEL void narrow(kb::index<1> i, kb::view<const float> in, kb::view<__half> half, kb::view<__nv_bfloat16> brain) {
  half[i] = __float2half(in[i]);
  brain[i] = __float2bfloat16(in[i]);
}

KB_KERNEL void add_halves(kb::index<1> i, __half a, __nv_bfloat16 b, kb::view<float> sum) {
  sum[i] = __half2float(a) + __bfloat162float(b);
}

KB_KERNEL void real_defaults(kb::index<1>, kb::view<double> out, float tenth = 0.1f, double zero = -0.0,
                             float large = 1e30f, double infinite = -std::numeric_limits<double>::infinity(),
                             float undefined = std::numeric_limits<float>::quiet_NaN(), double whole = 3) {
  kb::over(1);
  out[0] = tenth, out[1] = zero, out[2] = large, out[3] = infinite, out[4] = undefined, out[5] = whole;
}

KB_KERNEL void integer_defaults(kb::index<1>, kb::view<std::int64_t> out, std::int64_t least = INT64_MIN,
                                std::uint64_t most = UINT64_MAX, std::size_t size = 7, char letter = 'a',
                                bool yes = true, color named = blue, huge unnamed = huge{-3}) {
  kb::over(1);
  int n = 0;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): the sign is what is tested.
  const auto put = [&](auto value) { out[n++] = static_cast<std::int64_t>(value); };
  put(least), put(most), put(size), put(letter), put(yes), put(named), put(unnamed);
}

// C# has no constant for the defaults of `all` and `where`, so `first` cannot be optional either.
KB_KERNEL void lost_defaults(kb::index<1> i, kb::view<int> out, int first = 1, std::size_t all = SIZE_MAX,
                             point where = {1, 2}, int last = 4) {
  out[i] = first + static_cast<int>(all) + static_cast<int>(where.y) + last;
}

KB_KERNEL void number(kb::index<2> i, kb::view<short, 2> out) { out[i] = static_cast<short>(10 * i[0] + i[1] + 1); }

KB_KERNEL void number(kb::index<3> i, kb::view<short, 3> out) {
  out[i] = static_cast<short>(100 * i[0] + 10 * i[1] + i[2] + 1);
}
