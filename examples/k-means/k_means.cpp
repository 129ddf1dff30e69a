#include <kernelbind/kernel.h>

using point = kb::view<const float>;

inline float squared_distance(point a, point b) {
  return kb::sum_of(a.size(), [&](std::int64_t k) { return (a[k] - b[k]) * (a[k] - b[k]); });
}

/// Gives each point to its nearest centre, and adds it to that centre's sum. Returns how many points have moved.
KB_KERNEL void assign(kb::index<1> i, kb::view<const float, 2> points, kb::view<const float, 2> centres,
                      kb::view<int> clusters, kb::bins<float> sums, kb::bins<int> sizes, kb::sum<int>& moved) {
  kb::require(points.extent(1) == centres.extent(1) && centres.extent(0) > 0);
  kb::require(sums.size() == centres.size() && sizes.size() == centres.extent(0));
  int nearest = 0;
  float least = INFINITY;
  for (int centre = 0; centre < centres.extent(0); ++centre) {
    const float distance = squared_distance(points.row(i), centres.row(centre));
    if (distance < least) {
      least = distance;
      nearest = centre;
    }
  }
  moved += clusters[i] != nearest ? 1 : 0;
  clusters[i] = nearest;
  sums.add(nearest * points.extent(1), points.row(i));
  sizes.add(nearest, 1);
}

/// Moves each centre that has points to their mean.
KB_KERNEL void move_centres(kb::index<2> i, kb::view<const float, 2> sums, kb::view<const int> sizes,
                            kb::view<float, 2> centres) {
  auto [centre, axis] = i;
  if (sizes[centre] > 0) centres[i] = sums(centre, axis) / static_cast<float>(sizes[centre]);
}

/// Finds the point that is nearest to a query, and the square of its distance.
KB_KERNEL void nearest_point(kb::index<1> i, kb::view<const float, 2> points, kb::view<const float> query,
                             kb::arg_minimum<float>& nearest) {
  kb::over(points.extent(0));
  kb::require(points.extent(1) == query.size());
  nearest.include(squared_distance(points.row(i), query));
}
