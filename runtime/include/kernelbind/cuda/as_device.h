// Code that the first release generated includes this path, so it must stay.
#pragma once

#include <kernelbind/emulation/as_device.h>
