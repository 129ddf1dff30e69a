// Works around a fault of NVIDIA's PTX compiler, in ptxas and in the driver.
//
// LLVM stores the low bits of a register with one instruction, as in `st.b8 [p], %r1`. If the register holds a float,
// that compiler converts the number in place of taking its bits, so a float in a packed struct gets a wrong byte. nvcc
// never writes such a store.
#pragma once

#include <string>
#include <string_view>

namespace kbt {

// The PTX, with each such store split into a cut to the narrow width and a store of that.
std::string split_narrow_stores(std::string_view ptx);

}  // namespace kbt
