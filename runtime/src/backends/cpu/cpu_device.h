// The CPU back end.
#pragma once

#include "queue/device.h"

namespace kbrt::cpu {

Device& device();

}  // namespace kbrt::cpu
