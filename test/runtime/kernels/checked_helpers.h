#pragma once

#include <kernelbind/kernel.h>

inline int fetch(kb::view<const int> table, int at) {
  return table[at];  // line 6
}
