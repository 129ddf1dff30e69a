// A tile of a kernel with reducers, on the CPU.
#pragma once

#include <kernelbind/detail/arguments.h>

namespace kb::inline KB_BACKEND::detail {

// Column k of a tile feeds part k % reducer_lanes, whatever the width of the processor's vectors.
constexpr int reducer_lanes = 128;

// An argument, for each of the first `lanes` lanes.
template <class T>
class per_lane {
 public:
  per_lane(const void* from, int /*lanes*/) : value_(read_argument<T>(from)) {}

  const T& operator[](int /*lane*/) const { return value_; }
  void publish(int /*lanes*/) const {}

 private:
  T value_;
};

template <class T>
  requires is_reducer<T>
class per_lane<T> {
 public:
  per_lane(const void* from, int lanes) {
    std::memcpy(&operand_, from, sizeof operand_);
    for (int lane = 0; lane == 0 || lane < lanes; ++lane) reducer_access::start(parts_.at[lane]);
  }

  T& operator[](int lane) { return parts_.at[lane]; }

  void publish(int lanes) {
    for (int half = 0; lanes > 1; lanes = half) {
      half = (lanes + 1) / 2;
      for (int lane = 0; lane + half < lanes; ++lane) reducer_access::merge(parts_.at[lane], parts_.at[lane + half]);
    }
    const auto value = reducer_access::widened(parts_.at[0]);
    std::memcpy(operand_.result, &value, sizeof value);
  }

 private:
  alignas(16) reducer_access::several<T, reducer_lanes> parts_;
  kb_result_operand operand_;
};

}  // namespace kb::inline KB_BACKEND::detail
