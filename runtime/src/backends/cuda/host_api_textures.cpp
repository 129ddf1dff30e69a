// The GPUs' functions of CUDA's runtime API for arrays, and for texture and surface objects.
#include <algorithm>
#include <cstdint>

#include "backends/cuda/host_api.h"
#include "host_api/allocations.h"
#include "host_api/rules.h"

namespace kbrt::cuda::host {
namespace {

using namespace host_api;

int driver_format(const kb_cuda_format& format) { return kFormats[channel_kind(format)][format.bits[0] / 16]; }

void create_array(Gpu& gpu, void** array, const kb_cuda_array* shape, const void* owner) {
  check_array(array, *shape);
  const auto [x, y, z] = shape->extents;
  const ArrayDescription description{
      x, y, z, driver_format(shape->format), static_cast<unsigned>(channels_of(shape->format)), shape->flags};
  check(gpu.try_allocating(
      [&] { return driver().cuArray3DCreate(reinterpret_cast<cuda::Array*>(array), &description); }));
  add_array({*array, *shape, &gpu, owner});
}

void destroy_array(Gpu& gpu, void* array) {
  if (!array) return;
  check(gpu.wait_for_context());
  check(driver().cuArrayDestroy(static_cast<cuda::Array>(take_array(array).handle)));
}

Resource resource_of(const kb_cuda_texture& texture) {
  if (texture.array) return {kResourceArray, texture.array, 0, 0, 0, 0, 0, {}, 0};
  const bool is_linear = texture.rows == 0;
  return {is_linear ? kResourceLinear : kResourcePitched,
          texture.memory,
          driver_format(texture.format),
          static_cast<unsigned>(channels_of(texture.format)),
          texture.columns * (is_linear ? texel_bytes(texture.format) : 1),
          texture.rows,
          texture.pitch,
          {},
          0};
}

void create_texture(Gpu& /*gpu*/, std::uint64_t* object, const kb_cuda_texture* texture) {
  const bool is_integer = channel_kind(check_texture(*texture)) != KB_CHANNEL_FLOAT;
  const Resource resource = resource_of(*texture);
  Sampler sampler{};
  std::ranges::copy(texture->address, sampler.address_modes);
  std::ranges::copy(texture->border, sampler.border);
  sampler.filter = texture->filter;
  sampler.flags = (is_integer && texture->reads_normalized == 0 ? kReadAsInteger : 0) |
                  (texture->normalized_coordinates != 0 ? kNormalizedCoordinates : 0) |
                  (texture->is_srgb != 0 ? kSrgb : 0);
  check(driver().cuTexObjectCreate(reinterpret_cast<Address*>(object), &resource, &sampler, nullptr));
}

void create_surface(Gpu& /*gpu*/, std::uint64_t* object, void* array) {
  kb_cuda_texture texture{};
  texture.array = find_array(array).handle;
  const Resource resource = resource_of(texture);
  check(driver().cuSurfObjectCreate(reinterpret_cast<Address*>(object), &resource));
}

template <auto Member>
Result destroy_object(std::uint64_t object) noexcept {
  return object == 0 ? cudaSuccess : as_driver<Member>(static_cast<std::uintptr_t>(object));
}

}  // namespace

void add_texture_functions(kb_cuda_api& table) {
  table.create_array = on_gpu<create_array>;
  table.describe_array = describe_array;
  table.destroy_array = on_gpu<destroy_array>;
  table.create_texture = on_gpu<create_texture>;
  table.destroy_texture = destroy_object<&Driver::cuTexObjectDestroy>;
  table.create_surface = on_gpu<create_surface>;
  table.destroy_surface = destroy_object<&Driver::cuSurfObjectDestroy>;
}

}  // namespace kbrt::cuda::host
