// Combines the results of a call's tiles or chunks, in a tree that depends on their count alone.
#pragma once

#include <vector>

#include "call/call.h"

namespace kbrt {

class Partials {
 public:
  Partials(const Call& call, std::int64_t parts);

  // Room for one part's wide values, in the order of the call's results.
  std::uint64_t* of(std::int64_t part) { return values_.data() + part * std::ssize(call_.results); }
  // The bytes of a result, in its own type. With no parts it is the identity.
  std::vector<std::byte> combine(std::size_t result) const;

 private:
  const Call& call_;
  std::vector<std::uint64_t> values_;
};

}  // namespace kbrt
