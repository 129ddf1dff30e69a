// A *slot* is a pointer in a library's tables, null at first, in which the runtime keeps what it knows about a kernel
// or the library. An object in a slot may have slots too. The runtime lists the slots that it has filled, so that it
// can free their objects when it unloads the library.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

namespace kbrt {

struct Addresses {
  std::uintptr_t begin;
  std::uintptr_t end;
};

struct SlotContent {
  void* object;
  std::size_t bytes;
  void (*destroy)(void* object);
};
using SlotContents = std::vector<SlotContent>;

void note_filled_slot(void** slot, const SlotContent& content);
// Hands over the objects in the slots at these addresses, and those in the objects' own slots.
SlotContents take_slots(Addresses within);
void free_slots(const SlotContents& contents);

// Returns the object in a slot. The first use fills the slot with `make()`. The object is freed only if the runtime
// unloads the library that has the slot.
template <class State, class Make>
State& state_in(void** slot, Make make) {
  const std::atomic_ref<void*> shared(*slot);
  void* state = shared.load(std::memory_order_acquire);
  if (!state) {
    std::unique_ptr<State> fresh = make();
    if (shared.compare_exchange_strong(state, fresh.get())) {
      state = fresh.release();
      note_filled_slot(slot, {state, sizeof(State), [](void* object) { delete static_cast<State*>(object); }});
    }
  }
  return *static_cast<State*>(state);
}

// Null while the slot is empty.
template <class State>
State* state_if_any(void** slot) {
  return static_cast<State*>(std::atomic_ref<void*>(*slot).load(std::memory_order_acquire));
}

template <class State>
State& state_in(void** slot) {
  return state_in<State>(slot, [] { return std::make_unique<State>(); });
}

}  // namespace kbrt
