#pragma once
#include <cstdint>
__attribute__((visibility("default"))) inline std::int64_t kb_tune[16] = {-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1};
inline std::int64_t tune(int k, std::int64_t fallback) { return kb_tune[k] < 0 ? fallback : kb_tune[k]; }
