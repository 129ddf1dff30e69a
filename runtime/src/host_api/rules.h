// cudart's rules for the arguments of its memory and texture functions, which hold on every device. Each check throws
// the error that cudart gives.
#pragma once

#include <kernelbind/cuda_abi.h>

#include <cstddef>

namespace kbrt::host_api {

// cudaMemcpyKind.
enum Direction { kHostToHost, kHostToDevice, kDeviceToHost, kDeviceToDevice, kInferred };

inline bool writes_device(int direction) { return direction == kHostToDevice || direction == kDeviceToDevice; }
inline bool reads_device(int direction) { return direction == kDeviceToHost || direction == kDeviceToDevice; }

// These four return whether there is anything to do.
bool check_allocation(void** memory, std::size_t bytes, int kind, unsigned flags);
bool check_copy(const void* to, const void* from, std::size_t bytes, int direction);
bool check_box(const kb_cuda_place& to, const kb_cuda_place& from, const std::size_t* size, int direction);
bool check_fill(const void* to, std::size_t pitch, std::size_t row_bytes, std::size_t rows);

void check_array(void** array, const kb_cuda_array& shape);
// Returns the format of its texels.
kb_cuda_format check_texture(const kb_cuda_texture& texture);

int channels_of(const kb_cuda_format& format);
std::size_t texel_bytes(const kb_cuda_format& format);
// cudaChannelFormatKind as one of KB_CHANNEL_*.
int channel_kind(const kb_cuda_format& format);

// As kb_cuda_api::describe_array.
int describe_array(kb_cuda_array* shape, void* array) noexcept;

}  // namespace kbrt::host_api
