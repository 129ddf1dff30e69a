// Run "dotnet watch", change a number or a formula here, and save. The plate keeps its heat.
#include <kernelbind/kernel.h>

constexpr float spreading = 0.2f;  // Above 0.25 the plate becomes unstable.
constexpr float cooling = 0.002f;
constexpr float flame_radius = 3;

/// Moves a flame around a plate, and lets its heat spread for one step.
KB_KERNEL void heat(kb::index<2> i, kb::view<const float, 2> before, kb::view<float, 2> after, float time) {
  const auto [y, x] = i;
  const auto rows = before.extent(0);
  const auto columns = before.extent(1);
  const float around = before((y + 1) % rows, x) + before((y + rows - 1) % rows, x) + before(y, (x + 1) % columns) +
                       before(y, (x + columns - 1) % columns);
  const float spread = before[i] + spreading * (around - 4 * before[i]);

  // A character is twice as high as it is wide.
  const float dx = (static_cast<float>(x) - static_cast<float>(columns) * (0.5f + 0.35f * cosf(time))) / 2;
  const float dy = static_cast<float>(y) - static_cast<float>(rows) * (0.5f + 0.3f * sinf(2 * time));
  after[i] = dx * dx + dy * dy < flame_radius * flame_radius ? 1 : spread * (1 - cooling);
}
