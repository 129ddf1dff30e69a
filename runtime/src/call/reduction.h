// Combines the results of a call's tiles or chunks, in a tree that depends on their count alone.
#pragma once

#include <span>
#include <vector>

#include "call/call.h"

namespace kbrt {

// How many words of 64 bits the wide values of results take. One takes at most kMostResultWords.
constexpr int kMostResultWords = 4;
int words_of(const Operand& result);
int words_of(std::span<const Operand* const> results);

class Partials {
 public:
  Partials(const Call& call, std::int64_t parts);

  // Room for one part's wide values, in the order of the call's results.
  std::uint64_t* of(std::int64_t part) { return values_.data() + part * words_; }
  // The bytes of a result, in its own type. With no parts it is the identity.
  std::vector<std::byte> combine(std::size_t result) const;

 private:
  const Call& call_;
  int words_;
  std::vector<std::uint64_t> values_;
};

}  // namespace kbrt
