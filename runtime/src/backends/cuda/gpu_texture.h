// A texture on a GPU: a CUDA array, and an object for each way to read it.
//
// Rank 1 is also kept in linear memory, which tex1Dfetch needs and index kernels subscript. Whatever writes one of the
// two is followed by a copy to the other. All functions need the context.
#pragma once

#include <optional>

#include "backends/cuda/gpu_stream.h"
#include "memory/texture.h"

namespace kbrt::cuda {

class GpuTexture final : public Texture {
 public:
  GpuTexture(Gpu& gpu, const kb_texture_description& description) : Texture(description), gpu_(gpu) {}
  ~GpuTexture() override;

  // This is not part of the constructor, so that the destructor frees what a failure leaves.
  void create(GpuStream& stream);

  // As Stream::copy.
  void copy(GpuStream& stream, const Copy& copy);
  // Copies between the array and the linear memory, after a kernel has written one of them.
  void mirror(Queue queue, bool from_array);

 private:
  void create_objects(int format);
  void copy_array(Queue queue, char* dense, bool to_array);

  Gpu& gpu_;
  Array array_ = nullptr;  // Null for rank 1 that is too long for one.
  std::optional<MemoryInUse> counted_array_;
  std::array<Address, use_count> objects_{};
};

}  // namespace kbrt::cuda
