// The CPU back end.
#pragma once

#include "device.h"

namespace kbrt::cpu {

Device& device();

}  // namespace kbrt::cpu
