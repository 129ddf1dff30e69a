// Allocating, copying and filling host memory.
#pragma once

#include <memory>
#include <new>
#include <span>

#include "memory/region.h"

namespace kbrt {

// Every allocation of the runtime has this alignment, the most that an element may ask for.
constexpr std::int64_t kAlignment = 256;

struct FreeHostBlock {
  void operator()(char* block) const { ::operator delete(block, std::align_val_t{kAlignment}); }
};
using HostBlock = std::unique_ptr<char, FreeHostBlock>;

HostBlock allocate_host(std::int64_t bytes);

// The regions have one shape. Padding is neither read nor written.
void copy(const Region& to, const Region& from);
// As `copy`, for memory that a device reads next. A copy engine is slow to read what is still in a core's own cache.
// So where `can_hand_to_device`, this moves it on to the cache that all cores share.
void copy_for_device(const Region& to, const Region& from);
bool can_hand_to_device();
void copy_in_parallel(const Region& to, const Region& from);
void fill_in_parallel(const Region& to, unsigned char byte);
void fill_in_parallel(const Region& to, std::span<const std::byte> element);

// Whether an element is one run of `period` bytes, over and over.
bool has_period(std::span<const std::byte> element, std::size_t period);

}  // namespace kbrt
