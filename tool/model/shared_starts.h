// Chooses how much of the start of each source to precompile for several of them.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace kbt {

// Each source's start is given as a list of pieces, such as #include lines. The first piece says how the source is
// compiled, and only sources that agree in it can share anything. Returns how many pieces of each are worth
// precompiling, which is 0 if too few others are like it.
std::vector<std::size_t> shared_lengths(const std::vector<std::vector<std::string>>& starts);

}  // namespace kbt
