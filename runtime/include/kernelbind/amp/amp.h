// C++ AMP on kernelbind's back ends, written from its public reference. docs/amp.md says what differs.
#pragma once

#include <kernelbind/amp/parts/array.h>
#include <kernelbind/amp/parts/interop.h>
#include <kernelbind/amp/parts/intrinsics.h>
#include <kernelbind/amp/parts/launch.h>

// Visual Studio's amp.h includes these, and programs rely on that.
#include <cassert>
#include <cfloat>
#include <climits>
#include <functional>
#include <map>
#include <sstream>
#include <unordered_map>
