// Records which of the user's functions are compiled for the device, and what must change in them.
#pragma once

#include "analysis/program.h"

namespace kbt {

// Call last, when all exports have been followed.
void mark_device_code(Program& program);

}  // namespace kbt
