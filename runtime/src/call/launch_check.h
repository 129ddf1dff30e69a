// Applies the limits of launch_policy.h, as exceptions.
#pragma once

#include <kernelbind/backend/launch_policy.h>

#include <string>

#include "support/error.h"

namespace kbrt {

using LaunchLimits = kb::detail::launch_limits;

// `argument` is the position of the configuration among the call's arguments, or -1.
inline void check_launch(const char* kernel, const kb_launch_config& config, const LaunchLimits& limits, int argument) {
  kb::detail::refusal why;
  if (refuses(limits, config, why)) throw Error(KB_ERROR_ARGUMENT, std::string(kernel) + ": " + why, argument);
}

inline std::int64_t block_count(const kb_launch_config& config) {
  return std::int64_t{config.grid[0]} * config.grid[1] * config.grid[2];
}

}  // namespace kbrt
