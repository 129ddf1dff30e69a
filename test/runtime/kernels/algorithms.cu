// Host functions that use the whole-array operations.
#include <kernelbind/algorithms.h>

/// Moves the points with x >= 0 to the front, from the greatest x down, and returns their count.
KB_EXPORT int rank_points(kb::view<float2> points, kb::view<int> starts, kb::view<float> best,
                          kb::view<int> positions) {
  kb::buffer<float> xs(points.size());
  kb::buffer<bool> keep(points.size());
  kb::buffer<float2> all(points.size());
  kb::parallel_for(points.size(), [=](kb::index<1> i) {
    all[i] = points[i];
    xs[i] = points[i].x;
    keep[i] = points[i].x >= 0;
  });
  kb::top_k(xs, best, positions);
  kb::histogram(xs, starts, 0, 10.0 * static_cast<double>(starts.size()));
  kb::exclusive_scan(starts, starts);

  const std::int64_t count = kb::compact(all, keep, points);
  kb::parallel_for(points.size(), [=](kb::index<1> i) { xs[i] = i < count ? points[i].x : -1; });
  kb::sort(xs, points, kb::order::descending);
  return static_cast<int>(count);
}

KB_EXPORT void sort_and_count(kb::view<std::int64_t> values, kb::view<const int> keep, kb::view<unsigned> totals,
                              kb::view<std::int64_t> count) {
  kb::buffer<std::int64_t> kept(values.size());
  kb::parallel_for(kept.size(), [=](kb::index<1> i) { kept[i] = -1; });
  kb::compact(values, keep, kept, count);
  kb::histogram(kept, totals);
  kb::inclusive_scan(totals, totals);
  kb::sort(values);
}
