// A tile of a kernel with reducers, on the CPU.
#pragma once

#include <kernelbind/detail/arguments.h>

namespace kb::inline KB_BACKEND::detail {

// Column k of a tile feeds part k % reducer_lanes, whatever the width of the processor's vectors.
constexpr int reducer_lanes = 128;

// The partial results of all lanes. Each field has an array of its own, so that a vector of lanes loads it at once.
template <class T>
struct lane_partials {
  alignas(16) T numbers[reducer_lanes];

  T load(int lane) const { return numbers[lane]; }
  void store(int lane, T value) { numbers[lane] = value; }
};

template <class T>
struct lane_partials<indexed<T>> {
  lane_partials<T> values;
  lane_partials<std::int64_t> indices;

  indexed<T> load(int lane) const { return {values.load(lane), indices.load(lane)}; }
  void store(int lane, const indexed<T>& found) {
    values.store(lane, found.value);
    indices.store(lane, found.index);
  }
};

template <class T, int Count>
struct lane_partials<components<T, Count>> {
  lane_partials<T> each[Count];

  components<T, Count> load(int lane) const {
    components<T, Count> vector;
    for (int k = 0; k < Count; ++k) vector.at[k] = each[k].load(lane);
    return vector;
  }
  void store(int lane, const components<T, Count>& vector) {
    for (int k = 0; k < Count; ++k) each[k].store(lane, vector.at[k]);
  }
};

// Gives each of the first `lanes` lanes its form of an argument: a reducer's own part, or else the argument itself.
template <class T>
class per_lane {
 public:
  per_lane(const void* from, int /*lanes*/) : value_(read_argument<T>(from)) {}

  template <int N>
  const T& at(int /*lane*/, const index<N>& /*i*/) const {
    return value_;
  }
  void publish(int /*lanes*/) const {}

 private:
  T value_;
};

template <class T>
  requires is_reducer<T>
class per_lane<T> {
  using partials = lane_partials<typename T::accumulator>;

 public:
  // The reducer that one index gets. It takes its lane's partial result, and puts that back when it ends.
  class borrowed {
   public:
    template <int N>
    borrowed(partials& all, int lane, const typename argument<T>::wire& operand, const index<N>& i)
        : all_(all), lane_(lane) {
      reducer_access::value(own_.at[0]) = all.load(lane);
      reducer_access::set_range(own_.at[0], operand);
      reducer_access::set_index(own_.at[0], i);
    }
    ~borrowed() { all_.store(lane_, reducer_access::value(own_.at[0])); }
    operator T&() { return own_.at[0]; }

   private:
    partials& all_;
    int lane_;
    reducer_access::several<T, 1> own_;
  };

  per_lane(const void* from, int lanes) {
    std::memcpy(&operand_, from, sizeof operand_);
    for (int lane = 0; lane == 0 || lane < lanes; ++lane) parts_.store(lane, reducer_access::identity<T>());
  }

  template <int N>
  borrowed at(int lane, const index<N>& i) {
    return {parts_, lane, operand_, i};
  }

  void publish(int lanes) {
    for (int half = 0; lanes > 1; lanes = half) {
      half = (lanes + 1) / 2;
      for (int lane = 0; lane + half < lanes; ++lane)
        parts_.store(lane, T::operation::combine(parts_.load(lane), parts_.load(lane + half)));
    }
    const auto value = converted<wide<typename T::result>>(parts_.load(0));
    std::memcpy(operand_.result, &value, sizeof value);
  }

 private:
  partials parts_;
  typename argument<T>::wire operand_;
};

}  // namespace kb::inline KB_BACKEND::detail
