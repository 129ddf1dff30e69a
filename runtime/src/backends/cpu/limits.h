// What the CPU allows a launch.
#pragma once

#include "call/launch_check.h"

namespace kbrt::cpu {

constexpr LaunchLimits kLaunchLimits{.device = "the CPU", .shared_bytes = KB_MAX_SHARED_BYTES};

}  // namespace kbrt::cpu
