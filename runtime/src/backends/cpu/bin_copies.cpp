#include "backends/cpu/bin_copies.h"

#include <kernelbind/detail/combining.h>

#include <span>

namespace kbrt::cpu {
namespace {

// One thread adds all copies up. Where the bins are too many for that, two threads seldom meet at one anyway.
bool is_worth_copying(const Call& call, std::int64_t bins) {
  return bins <= std::min<std::int64_t>(1 << 18, 4096 + volume(call.range) / (call.has_loops() ? 1 : 8));
}

// A float is rounded once. An integer of either sign is added as an unsigned one.
template <class T>
void add(std::span<void* const> copies, void* bins, std::int64_t count) {
  using Own = kb::detail::adding::accumulator<T>;
  Own* total = static_cast<Own*>(copies.front());
  for (void* copy : copies.subspan(1)) {
    for (std::int64_t k = 0; k < count; ++k) total[k] += static_cast<const Own*>(copy)[k];
  }
  T* to = static_cast<T*>(bins);
  for (std::int64_t k = 0; k < count; ++k) to[k] = total[k] == 0 ? to[k] : static_cast<T>(to[k] + total[k]);
}

}  // namespace

void BinCopies::lend(Arguments& arguments) {
  for (const Operand& operand : call_.operands) {
    if (!operand.is_bins()) continue;
    const std::int64_t count = operand.shape[2];
    // The cache line after the last bin keeps the threads' copies apart. Without memory the thread does without a copy.
    Copy copy{&operand, {is_worth_copying(call_, count) ? std::calloc(count + 16, 8) : nullptr, std::free}};
    arguments.direct_bins(operand, copy.memory.get(), 0, 0);
    const std::scoped_lock lock(mutex_);
    if (copy.memory) copies_.push_back(std::move(copy));
  }
}

void BinCopies::add_up(const Arguments& arguments) const {
  for (const Operand& operand : call_.operands) {
    std::vector<void*> copies;
    for (const Copy& copy : copies_) {
      if (copy.operand == &operand) copies.push_back(copy.memory.get());
    }
    if (copies.empty()) continue;
    const bool is_wide = operand.parameter->size == 8;
    const auto adder = operand.parameter->as<Parameter::View>()->bins == NumberKind::floating
                           ? (is_wide ? add<double> : add<float>)
                           : (is_wide ? add<std::uint64_t> : add<std::uint32_t>);
    adder(copies, arguments.window(operand, {}).data, operand.shape[2]);
  }
}

}  // namespace kbrt::cpu
