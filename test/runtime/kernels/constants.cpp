// Constant tables. nvcc compiles several of these, left as they are, to a trap without a word.
#include <kernelbind/kernel.h>

#include <array>
#include <numeric>

#include "shared.h"

namespace {
// language.cpp has a different function of this name.
int local_offset() { return 2000; }
}  // namespace

const int kPlain[4] = {10, 11, 12, 13};
constexpr int kGrid[2][2] = {{20, 21}, {22, 23}};
constexpr std::array<int, 4> kArray{30, 31, 32, 33};
constexpr Interval kIntervals[2] = {{40, 41}, {42, 43}};
constexpr int kLimit = 2;

struct Tables {
  static constexpr int kMember[4] = {50, 51, 52, 53};
  static const int kOutOfLine[4];

  int member(int k) const { return kMember[k]; }
};
constexpr int Tables::kOutOfLine[4] = {60, 61, 62, 63};

template <int Base>
struct Generic {
  static constexpr std::array<int, 4> kValues{Base, Base + 1, Base + 2, Base + 3};
};

template <int Base>
constexpr int kVariable[4] = {Base, Base + 1, Base + 2, Base + 3};

constexpr int kIndexed[4] = {90, 91, 92, 93};
constexpr int indexed(int k) { return kIndexed[k]; }
static_assert(indexed(1) == 91);

int local_table(int k) {
  static constexpr int kLocal[4] = {100, 101, 102, 103};
  return kLocal[k];
}

constexpr std::array<int, 4> count_from(int base) {
  std::array<int, 4> values{};
  for (int& value : values) value = base++;
  return values;
}
constexpr auto kComputed = count_from(110);

constexpr int kPointedAt[4] = {120, 121, 122, 123};
int through_pointer(const int* table, int k) { return table[k]; }

constexpr int kShifted[5] = {0, 150, 151, 152, 153};
constexpr const int* kPointer = kShifted + 1;

constexpr int kReferredTo[4] = {160, 161, 162, 163};
constexpr const int (&kReference)[4] = kReferredTo;

int plus_170(int k) { return 170 + k; }
constexpr auto kFunction = plus_170;

// Only nvcc compiles the first.
#if __CUDACC_VER_MAJOR__ >= 12
constexpr int kForNvcc[4] = {180, 181, 182, 183};
int by_compiler(int k) { return kForNvcc[k]; }
#else
int by_compiler(int k) { return 180 + k; }
#endif

// Row r is 10 * (r + 1) plus the column, each from another kind of table.
KB_KERNEL void read_tables(kb::index<1> i, kb::view<int, 2> out) {
  kb::over(4);
  kb::require(out.extent(0) == 19 && out.extent(1) == 4);
  const int k = static_cast<int>(i);
  out(0, i) = kPlain[k];
  out(1, i) = kGrid[k / 2][k % 2];
  out(2, i) = kArray[k];
  out(3, i) = k % 2 == 0 ? kIntervals[k / 2].low : kIntervals[k / 2].high;
  out(4, i) = Tables().member(k);
  out(5, i) = Tables::kOutOfLine[k];
  out(6, i) = Generic<70>::kValues[k];
  out(7, i) = kVariable<80>[k];
  out(8, i) = indexed(k);
  out(9, i) = local_table(k);
  out(10, i) = kComputed[k];
  out(11, i) = through_pointer(kPointedAt, k);
  out(12, i) = 130 + ("0123"[k] - '0');
  // std::min takes the constant by reference.
  out(13, i) = 140 + std::min(k, kLimit) + k / 3;
  out(14, i) = kPointer[k];
  out(15, i) = kReference[k];
  out(16, i) = kFunction(k);
  out(17, i) = by_compiler(k);
  // A GPU cannot run std::gcd, but need not.
  constexpr int divisor = std::gcd(380, 570);
  out(18, i) = divisor + k;
}

// C++ does not call these constant expressions, but their values are known at build time.
const float kStep = 0.25f;
const float kSteps = 1 / kStep;
const int kDoubled = static_cast<int>(2 * kSteps);
const float kScales[2] = {kSteps * 10, kSteps * 100};

KB_KERNEL void with_derived_constants(kb::index<1> i, kb::view<int> data) {
  data[i] = static_cast<int>(kSteps + kScales[data[i] & 1]) + kDoubled * data[i];
}

KB_KERNEL void middles(kb::index<1> i, kb::view<const Interval> intervals, Rounding rounding, kb::view<int> out) {
  out[i] = intervals[i].middle(rounding) + prime(intervals[i].low) + local_offset();
}
