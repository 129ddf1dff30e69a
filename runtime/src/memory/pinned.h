// Finds pinned buffers by address, because a span of one has no handle.
#pragma once

#include "memory/buffer.h"
#include "memory/region.h"

namespace kbrt {

void add_pinned(const std::shared_ptr<Buffer>& buffer);
void remove_pinned(const Buffer& buffer);
// Returns the pinned buffer that holds the region, or null.
std::shared_ptr<Buffer> find_pinned(const Region& region);

}  // namespace kbrt
