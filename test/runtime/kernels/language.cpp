// Ordinary C++, none of it annotated for the device.
#include <kernelbind/kernel.h>

#include <array>
#include <utility>

#include "shared.h"

namespace {
// constants.cpp has a different function of this name.
int local_offset() { return 1000; }
}  // namespace

namespace geometry {
namespace detail {
int twice(int value) { return 2 * value; }
}  // namespace detail

KB_KERNEL void in_namespace(kb::index<1> i, kb::view<int> data) {
  using detail::twice;
  kb::require(twice(1) == 2);
  data[i] = twice(data[i]) + local_offset();
}
}  // namespace geometry

template <class T>
T cube(T value) {
  return value * value * value;
}
template <>
int16_t cube(int16_t /*value*/) {
  return -1;
}

template <class T>
KB_KERNEL void cubes(kb::index<1> i, kb::view<T> data, T addend) {
  kb::require(addend >= 0);
  data[i] = static_cast<T>(cube(data[i]) + addend);
}
template void cubes<int>(kb::index<1>, kb::view<int>, int);
template void cubes<int16_t>(kb::index<1>, kb::view<int16_t>, int16_t);
template void cubes<double>(kb::index<1>, kb::view<double>, double);

int kind_of(int /*value*/) { return 1; }
int kind_of(float /*value*/) { return 2; }

KB_KERNEL void overloaded(kb::index<1> i, kb::view<int> data) { data[i] = kind_of(data[i]); }
KB_KERNEL void overloaded(kb::index<1> i, kb::view<float> data) { data[i] = static_cast<float>(kind_of(data[i])); }
KB_KERNEL void overloaded(kb::index<2> i, kb::view<int, 2> data) { data[i] = 3; }

int default_step() { return 7; }
int advance(int value, int step = default_step()) { return value + step; }

KB_KERNEL void with_defaults(kb::index<1> i, kb::view<float> data, float scale = 0.5f, int offset = -3,
                             bool advanced = true, Rounding rounding = Rounding::up) {
  const int addend = (advanced ? advance(offset) : offset) + static_cast<int>(rounding);
  data[i] = data[i] * scale + static_cast<float>(addend);
}

struct Complex {
  int re;
  int im;

  static Complex unit() { return {0, 1}; }
  Complex operator-() const { return {-re, -im}; }
  Complex& operator+=(const Complex& other) {
    re += other.re;
    im += other.im;
    return *this;
  }
  friend Complex operator*(Complex a, Complex b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
  bool operator==(const Complex&) const = default;
  explicit operator int() const { return re * re + im * im; }
};

KB_KERNEL void complex_step(kb::index<1> i, kb::view<Complex> z, Complex c, kb::view<int> norms) {
  if (z[i] != c) z[i] += -(c * Complex::unit());
  norms[i] = static_cast<int>(z[i]);
}

struct Counter {
  explicit Counter(int start) : count(start) {}
  int count;
  int step = default_step();
};

// Writes its count when it goes out of scope.
template <class T>
class Reporter : public Counter {
 public:
  explicit Reporter(T& target) : Counter(target), target_(target) {}
  Reporter(const Reporter&) = delete;
  ~Reporter() { target_ = count; }
  void operator()() { count += step; }

 private:
  T& target_;
};

KB_KERNEL void with_objects(kb::index<1> i, kb::view<int> data) {
  Reporter<int> reporter(data[i]);
  reporter();
  reporter();
}

template <class Function, class... Values>
int sum_of(Function function, Values... values) {
  return (function(values) + ...);
}

KB_KERNEL void with_lambdas(kb::index<1> i, kb::view<int> data, int factor) {
  int calls = 0;
  const auto scaled = [factor, &calls](auto value) {
    ++calls;
    return static_cast<int>(value) * factor;
  };
  const int sum = sum_of(scaled, data[i], 2.5f, 'A');
  data[i] = sum + calls;
}

constexpr auto kQuintuple = [](int value) { return 5 * value; };

KB_KERNEL void with_global_lambda(kb::index<1> i, kb::view<int> data) { data[i] = kQuintuple(data[i]); }

int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }

KB_KERNEL void with_recursion(kb::index<1> i, kb::view<int> data, int other) { data[i] = gcd(data[i], other); }

std::pair<int, int> extremes(const std::array<int, 4>& values) {
  int least = std::numeric_limits<int>::max();
  int most = std::numeric_limits<int>::min();
  for (const int value : values) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  return {least, most};
}

// Each index needs an array of its own, even where several run as one vector.
KB_KERNEL void with_arrays(kb::index<1> i, kb::view<int> data) {
  std::array<int, 4> counts{};
  for (int shift = 0; shift < 16; shift += 2) ++counts[data[i] >> shift & 3];
  const auto [least, most] = extremes(counts);
  data[i] = 100 * most + 10 * least + counts.back();
}

// Likewise for locals whose addresses are taken.
KB_KERNEL void with_pointers(kb::index<1> i, kb::view<int> data) {
  int first = data[i];
  int second = 7;
  *(first % 2 != 0 ? &first : &second) += 3;
  data[i] = 2 * first + second;
}

int negated(int value) { return -value; }

KB_KERNEL void with_function_pointers(kb::index<1> i, kb::view<int> data) {
  int (*const function)(int) = data[i] % 2 != 0 ? negated : cube<int>;
  data[i] = function(data[i]);
}

#define BIAS 11
#define BIASED(value) (advance(value, BIAS))

KB_KERNEL void with_macros(kb::index<1> i, kb::view<int> data) { data[i] = BIASED(data[i]) * FROM_COMMAND_LINE; }

int only_on_gpu() { return 1; }
int only_on_cpu() { return 2; }

KB_KERNEL void back_end(kb::index<1> i, kb::view<int> out) {
#ifdef __CUDA_ARCH__
  out[i] = only_on_gpu();
#else
  out[i] = only_on_cpu();
#endif
}

KB_KERNEL void clamp_to(kb::index<1> i, kb::view<int> data, Interval interval) {
  data[i] = interval.clamp(data[i]) * prime(data[i]);
}

enum Phase { solid = -1, liquid, gas = 70000 };

struct Particle {
  bool alive;
  double mass;
  Interval range;
  Phase phase;
  float3 position;
};

KB_KERNEL void heat(kb::index<1> i, kb::view<Particle> particles, kb::view<Phase> before) {
  Particle& particle = particles[i];
  before[i] = particle.phase;
  if (!particle.alive) return;
  particle.phase = particle.phase == solid ? liquid : gas;
  particle.mass /= 2;
  particle.position.z += static_cast<float>(particle.range.high);
}
