// kb::random, a counter-based generator: its numbers depend on the seed and the index alone, not on the schedule.
#pragma once

#include <kernelbind/detail/index.h>

#include <math.h>

namespace kb::inline KB_BACKEND {

namespace detail {

// Philox's counter or output. An array would keep the CPU from running indices as the lanes of a vector.
struct four_words {
  std::uint32_t x, y, z, w;
};

// Philox4x32-10, of Salmon, Moraes, Dror and Shaw: "Parallel random numbers: as easy as 1, 2, 3" (2011).
template <int Rounds = 10>
KB_INLINE constexpr four_words philox(four_words counter, std::uint32_t key0, std::uint32_t key1) {
  if constexpr (Rounds == 0) {
    return counter;
  } else {
    const std::uint64_t a = std::uint64_t{0xD2511F53} * counter.x;
    const std::uint64_t b = std::uint64_t{0xCD9E8D57} * counter.z;
    return philox<Rounds - 1>({static_cast<std::uint32_t>(b >> 32) ^ counter.y ^ key0, static_cast<std::uint32_t>(b),
                               static_cast<std::uint32_t>(a >> 32) ^ counter.w ^ key1, static_cast<std::uint32_t>(a)},
                              key0 + 0x9E3779B9, key1 + 0xBB67AE85);
  }
}

// The maths libraries round differently, so the normal numbers use only operations that IEEE 754 defines exactly. Each
// product that is added to something is an explicit fmaf, which leaves a compiler nothing to fuse.
template <class... Rest>
KB_INLINE float horner([[maybe_unused]] float x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return ::fmaf(horner(x, rest...), x, first);
  }
}

// sqrt(-2 ln u), for u = (bits + 1/2) / 2^32.
KB_INLINE float normal_radius(std::uint32_t bits) {
  constexpr std::int32_t root_half = 0x3F3504F3;
  const auto u = __builtin_bit_cast(std::int32_t, ::fmaf(static_cast<float>(bits), 0x1p-32f, 0x1p-33f));
  const std::int32_t exponent = (u - root_half) >> 23;
  const auto m = __builtin_bit_cast(float, u - exponent * (1 << 23));
  const float s = (m - 1) / (m + 1);  // ln m = 2 atanh s
  const float log_m = s * horner(s * s, 2.0f, 2.0f / 3, 2.0f / 5, 2.0f / 7, 2.0f / 9);
  return ::sqrtf(-2 * ::fmaf(static_cast<float>(exponent), 0.693147181f, log_m));
}

}  // namespace detail

/// The random numbers of one index. The same seed and index give the same bits on every device.
class random {
 public:
  /// Each `stream` of a seed is independent of the others.
  KB_INLINE constexpr random(std::uint64_t seed, std::uint64_t stream)
      : key_(seed), counter_{0, 0, static_cast<std::uint32_t>(stream), static_cast<std::uint32_t>(stream >> 32)} {}

  /// The stream of an index of rank 2 or 3. The low 32 bits of each coordinate go into Philox's counter, and the high
  /// bits are mixed into its key.
  template <int N>
    requires(N > 1)
  KB_INLINE constexpr random(std::uint64_t seed, const index<N>& i)
      : key_(seed),
        counter_{0, N > 2 ? static_cast<std::uint32_t>(i[0]) : 0, static_cast<std::uint32_t>(i[N - 1]),
                 static_cast<std::uint32_t>(i[N - 2])} {
    std::uint64_t high = 0;
    for (int axis = 0; axis < N; ++axis) high = (high + static_cast<std::uint64_t>(i[axis] >> 32)) * 0x9E3779B97F4A7C15;
    key_ += high;
  }

  /// 32 random bits.
  KB_INLINE constexpr std::uint32_t bits() {
    if (left_ == 0) {
      ready_ = detail::philox(counter_, static_cast<std::uint32_t>(key_), static_cast<std::uint32_t>(key_ >> 32));
      counter_.y += ++counter_.x == 0 ? 1 : 0;
      left_ = 4;
    }
    const std::uint32_t result = ready_.x;
    ready_ = {ready_.y, ready_.z, ready_.w, 0};
    --left_;
    return result;
  }

  /// A uniformly distributed number from 0 up to, but not including, 1.
  KB_INLINE constexpr float uniform() { return static_cast<float>(static_cast<std::int32_t>(bits() >> 8)) * 0x1p-24f; }

  /// A normally distributed number with mean 0 and variance 1. Box and Muller's method makes two at a time.
  KB_INLINE float normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    const float radius = detail::normal_radius(bits());
    // The top two bits count quarter turns, and the rest give an angle within an eighth of a turn of that.
    const std::uint32_t turn = bits();
    const float x = static_cast<float>(static_cast<std::int32_t>(turn << 2)) * (3.14159265f * 0x1p-33f);
    const std::uint32_t quarters = (turn + (1U << 29)) >> 30;
    const float sine = x * detail::horner(x * x, 1.0f, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880);
    const float cosine = detail::horner(x * x, 1.0f, -1.0f / 2, 1.0f / 24, -1.0f / 720, 1.0f / 40320);
    const float scale = (quarters & 2) != 0 ? -radius : radius;
    spare_ = scale * ((quarters & 1) != 0 ? cosine : sine);
    return scale * ((quarters & 1) != 0 ? -sine : cosine);
  }

 private:
  std::uint64_t key_;
  detail::four_words counter_;
  detail::four_words ready_{};
  int left_ = 0;
  bool has_spare_ = false;
  float spare_ = 0;
};

}  // namespace kb::inline KB_BACKEND
