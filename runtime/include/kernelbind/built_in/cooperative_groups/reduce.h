// Stands in for the CUDA header of this name in the built-in compiler.
#pragma once

#include <cooperative_groups.h>

KB_BEGIN_BOTH_SIDES
#include <kernelbind/compat/cooperative_groups/reduce.h>
KB_END_BOTH_SIDES
