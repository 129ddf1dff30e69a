// Comments that must reach the XML docs as they were meant.
#include <kernelbind/kernel.h>

/// Holds if a < b && b > c, as in "x" */ or /* </summary> &amp; ]]> <b>
/// and on a second line, which has a \n and an @ of its own.
KB_KERNEL void punctuation(kb::index<1> i, kb::view<int> data) { data[i] = 1; }

/**
 * Comes before the brief.
 *
 * @brief Blends @p old_image into `result`, using \c lerp.
 * @param[in] old_image The picture,
 *                      in two lines
 * \param low,high Limits.
 * @param i The pixel.
 * @note Not `a<b>` either.
 *
 * - One item.
 * - Another.
 *
 * @code
 * if (a < b) {
 *   @param stays
 * }
 * @endcode
 */
KB_KERNEL void doxygen(kb::index<2> i, kb::view<const float, 2> old_image, float low, float high,
                       kb::view<float, 2> result) {
  result[i] = std::clamp(old_image[i], low, high);
}

KB_KERNEL void rules(kb::index<1> i, int count, kb::view<const int> in, kb::view<int> out, kb::view<const int> model) {
  kb::over(count + 1);
  kb::require(count < 100 && model.size() > 0);
  out[i] += in[i];
}

/// A side.
enum class side {
  left,  ///< To the <left>.
  right,
};

/// A mass & its place.
struct body {
  /// In kg.
  float mass;
  side where;
};

KB_KERNEL void weigh(kb::index<1> i, kb::view<const body> bodies, kb::view<float> masses) {
  masses[i] = bodies[i].mass;
}
