// CUDA's vector types, which are the CPU's.
#pragma once

#include <kernelbind/built_in/language.h>

KB_BEGIN_BOTH_SIDES
#include <kernelbind/emulation/vectors.h>
KB_END_BOTH_SIDES
