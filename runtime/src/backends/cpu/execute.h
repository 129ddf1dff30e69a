// Runs a call on the cores.
#pragma once

#include "call/call.h"

namespace kbrt::cpu {

void execute(Stream& stream, const Call& call);

}  // namespace kbrt::cpu
