#pragma once

#include <algorithm>
#include <cstdint>

inline std::uint8_t to_pixel(int level) { return static_cast<std::uint8_t>(std::clamp(level, 0, WHITE)); }
