// The parts of the standard library that a GPU can run, and user code that shares names with it.
#include <kernelbind/kernel.h>

#include <bit>
#include <cmath>
#include <compare>
#include <limits>
#include <numeric>
#include <optional>
#include <span>
#include <tuple>

struct Version {
  int high;
  int low;

  auto operator<=>(const Version&) const = default;
};

KB_KERNEL void compare_versions(kb::index<1> i, kb::view<int> data) {
  const Version version{data[i] / 10, data[i] % 10};
  const Version wanted{3, 4};
  data[i] = (version < wanted ? 1 : 0) + (version >= wanted ? 2 : 0) + (std::is_eq(version <=> wanted) ? 4 : 0);
}

KB_KERNEL void with_bit(kb::index<1> i, kb::view<int> data) {
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(data[i]));
  data[i] = static_cast<int>(std::rotl(bits, 5)) ^ (std::popcount(bits) + 64 * std::countl_zero(bits));
}

std::optional<std::tuple<int, int>> split_if_positive(int value) {
  if (value <= 0) return std::nullopt;
  return std::tuple(value / 7, value % 7);
}

int total(std::span<const int> values) { return std::accumulate(values.begin(), values.end(), 0); }

KB_KERNEL void with_containers(kb::index<1> i, kb::view<int> data) {
  const auto [quotient, rest] = split_if_positive(data[i]).value_or(std::tuple(-1, -2));
  const int values[] = {1000, quotient, rest, 12};
  data[i] = total(std::span(values).subspan(1));
}

struct Score {
  int points;
};

template <>
struct std::numeric_limits<Score> {
  static constexpr Score max() { return {100}; }
};

namespace std {
template <>
struct numeric_limits<Version> {
  static constexpr Version lowest() { return {-5, 0}; }
};
}  // namespace std

KB_KERNEL void with_limits(kb::index<1> i, kb::view<int> data) {
  data[i] = std::clamp(data[i], std::numeric_limits<Version>::lowest().high, std::numeric_limits<Score>::max().points);
}

// These must not hide the system's functions, nor change which of those a call picks.
Score sqrt(Score score) { return {static_cast<int>(::sqrt(static_cast<double>(score.points)))}; }
Score abs(Score score) { return {abs(score.points)}; }
Score floor(Score score) { return {score.points / 10 * 10}; }

KB_KERNEL void with_shared_names(kb::index<1> i, kb::view<int> data) {
  const int value = data[i];
  data[i] =
      sqrt(abs(Score{value})).points + static_cast<int>(floor(value / 4.0) + sqrt(16.0)) + ::floor(Score{25}).points;
}

// Unlike std::lerp, so that a mix-up shows.
float lerp(float a, float b, float t) { return a + b * t; }

KB_KERNEL void with_own_lerp(kb::index<1> i, kb::view<int> data) {
  data[i] = static_cast<int>(lerp(static_cast<float>(data[i]), 14.0f, 0.5f));
}

using namespace std;

Score max(Score a, Score b) { return {max(a.points, b.points)}; }

KB_KERNEL void with_using_directive(kb::index<1> i, kb::view<int> data) {
  const float quarter = static_cast<float>(data[i]) / 4;
  data[i] = max(Score{data[i]}, Score{3}).points + static_cast<int>(4 * abs(quarter) + floor(quarter));
}

// A source may be a program too. This `main` has no return statement, which only a `main` may lack.
int main() { printf("%d\n", sqrt(Score{9}).points); }
