// CUDA's device vocabulary for host compilers. nvcc brings its own.
#pragma once

#include <kernelbind/detail/config.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <cmath>
