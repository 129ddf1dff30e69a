// Code that the first release generated includes this path, so it must stay.
#pragma once

#include <kernelbind/backend/cpu/launch.h>
