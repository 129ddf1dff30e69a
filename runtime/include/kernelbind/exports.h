// What the exports of a kernel library have in common. Only generated code includes this.
#pragma once

#include <kernelbind/abi.h>
#include <kernelbind/detail/config.h>

#include <cstddef>
#include <cstdint>

// A library's tables say KB_DEBUG, and mean whether its calls are checked.
#if KB_CHECKS
#undef KB_DEBUG
#define KB_DEBUG 1
#else
#undef KB_DEBUG
#define KB_DEBUG 0
#endif

// A kernel's `gpu_only` field, where the reason is that the fibers cannot keep its threads in step.
#if KB_LANES
#define KB_WITHOUT_LANES(why) nullptr
#else
#define KB_WITHOUT_LANES(why) why
#endif

#if defined(KB_WITH_CUDA) && KB_WITH_CUDA
#define KB_CUDA_CODE(name) &::kb_cuda_entries::name
#else
#define KB_CUDA_CODE(name) nullptr
#endif

// The ABI version of a library whose tables need `tables`. The code of these headers needs version 3.
#define KB_ABI_NEEDED(tables) ((tables) > 3 ? (tables) : 3)

// The built-in compiler links libstdc++ into each library, where it keeps 72 KiB for exceptions that it never frees.
#if KB_LANES && defined(__GLIBCXX__)
namespace __gnu_cxx {       // NOLINT(bugprone-reserved-identifier)
void __freeres() noexcept;  // NOLINT(bugprone-reserved-identifier)
}  // namespace __gnu_cxx
#endif

namespace kb::abi {

// The runtime calls before_unloading. The library's destructors run after that and may throw, so the memory for
// exceptions is freed only in the last of them.
#if KB_LANES && defined(__GLIBCXX__)
inline bool is_unloading = false;
inline void before_unloading() { is_unloading = true; }
[[gnu::destructor(101)]] static void free_exception_pool() {
  if (is_unloading) __gnu_cxx::__freeres();
}
#else
inline void before_unloading() {}
#endif

struct texture_fields {
  const char* name;
  std::int32_t rank;
  std::int32_t texel_size;
  std::int32_t channels;
  std::uint32_t flags;
};

// A texture's row in a table of parameters. kb_parameter cannot grow, because built libraries hold arrays of it, so
// the count of channels travels in `alignment`, which a texture has no use for.
constexpr kb_parameter texture_parameter(const texture_fields& texture) {
  return {.name = texture.name,
          .rank = texture.rank,
          .size = texture.texel_size,
          .alignment = texture.channels,
          .flags = texture.flags};
}

// Dense host memory. The runtime rejects extents that are negative or too large.
template <class T, class... Extents>
kb_view host_view(T* data, Extents... extents) {
  kb_view view{
      const_cast<void*>(static_cast<const void*>(data)), nullptr, nullptr, sizeof...(extents), {extents...}, {}};
  std::uint64_t stride = sizeof(T);
  for (int axis = view.rank - 1; axis >= 0; --axis) {
    view.strides[axis] = static_cast<std::int64_t>(stride);
    stride *= static_cast<std::uint64_t>(view.extents[axis]);
  }
  return view;
}

// Waits for a call that has no host memory, and so was only queued on the default stream.
inline kb_status wait_for(const kb_library* library, kb_status queued) {
  kb_device* device = nullptr;
  kb_stream* stream = nullptr;
  kb_status status = queued == KB_OK ? kb_library_device(library, &device, nullptr) : queued;
  if (status == KB_OK) status = kb_device_stream(device, &stream);
  return status == KB_OK ? kb_stream_synchronize(stream) : status;
}

inline kb_status wait_for(kb_texture* texture, kb_status queued) {
  return queued == KB_OK ? kb_texture_synchronize(texture) : queued;
}

}  // namespace kb::abi
