#include "support/slot.h"

#include <map>
#include <mutex>

namespace kbrt {
namespace {

struct FilledSlots {
  std::mutex mutex;
  std::map<std::uintptr_t, SlotContent> by_address;
};

FilledSlots& filled_slots() {
  static auto& all = *new FilledSlots;
  return all;
}

}  // namespace

void note_filled_slot(void** slot, const SlotContent& content) {
  const std::lock_guard lock(filled_slots().mutex);
  filled_slots().by_address[reinterpret_cast<std::uintptr_t>(slot)] = content;
}

SlotContents take_slots(Addresses within) {
  auto& [mutex, slots] = filled_slots();
  const std::lock_guard lock(mutex);
  SlotContents taken;
  for (std::size_t searched = 0;; ++searched) {
    auto slot = slots.lower_bound(within.begin);
    for (; slot != slots.end() && slot->first < within.end; slot = slots.erase(slot)) taken.push_back(slot->second);
    if (searched == taken.size()) return taken;
    const auto begin = reinterpret_cast<std::uintptr_t>(taken[searched].object);
    within = {begin, begin + taken[searched].bytes};
  }
}

// An object may refer to the one that has its slot, so it goes first.
void free_slots(const SlotContents& contents) {
  for (auto each = contents.rbegin(); each != contents.rend(); ++each) each->destroy(each->object);
}

}  // namespace kbrt
