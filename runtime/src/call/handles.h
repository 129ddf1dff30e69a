// The handles of streams, buffers and textures.
#pragma once

#include "queue/device.h"
#include "support/handle_table.h"

namespace kbrt {

inline auto& stream_handles() { return HandleTable<kb_stream, Stream>::instance(); }
inline auto& buffer_handles() { return HandleTable<kb_buffer, Buffer>::instance(); }
inline auto& texture_handles() { return HandleTable<kb_texture, Texture>::instance(); }

}  // namespace kbrt
