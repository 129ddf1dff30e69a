// The CPU's functions of CUDA's runtime API for arrays, and for texture and surface objects. An object is the address
// of a kb_texels.
#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "backends/cpu/cpu_device.h"
#include "backends/cpu/host_api.h"
#include "backends/cpu/padded_memory.h"
#include "host_api/allocations.h"
#include "host_api/rules.h"

namespace kbrt::cpu::host {
namespace {

using namespace host_api;
using std::size_t;

struct Objects {
  std::mutex mutex;
  std::map<std::uint64_t, std::unique_ptr<kb_texels>> all;
};

Objects& objects() {
  static Objects& made = *new Objects;
  return made;
}

size_t bytes_of(const kb_cuda_array& shape) {
  size_t bytes = texel_bytes(shape.format);
  for (const size_t extent : shape.extents) bytes *= std::max<size_t>(extent, 1);
  return bytes;
}

void create_array(void** array, const kb_cuda_array* shape, const void* owner) {
  check_array(array, *shape);
  char* texels = allocate_padded(bytes_of(*shape));
  add_array({texels, *shape, &device(), owner});
  *array = texels;
}

void give_back(const Array& array) { free_padded(static_cast<char*>(array.handle), bytes_of(array.shape)); }

void destroy_array(void* array) {
  if (array) give_back(take_array(array));
}

// Wrapping and mirroring need normalised coordinates. Without them a GPU clamps.
int address_mode(const kb_cuda_texture& texture, int axis) {
  constexpr int kModes[] = {KB_ADDRESS_WRAP, KB_ADDRESS_CLAMP, KB_ADDRESS_MIRROR, KB_ADDRESS_BORDER};
  const int mode = kModes[texture.address[axis]];
  return mode == KB_ADDRESS_BORDER || texture.normalized_coordinates != 0 ? mode : KB_ADDRESS_CLAMP;
}

// Memory that a texture claims beyond its allocation would be read here, where a GPU has pages to spare.
kb_cuda_array shape_in_memory(const kb_cuda_texture& texture) {
  kb_cuda_array shape{texture.format, 0, {texture.columns, texture.rows, 0}};
  const std::optional<Allocation> known = find_allocation(texture.memory);
  if (known && known->owner && texture.rows == 0) {
    const auto room = static_cast<size_t>(known->memory + known->bytes - static_cast<char*>(texture.memory));
    shape.extents[0] = std::min(texture.columns, room / texel_bytes(texture.format));
  }
  return shape;
}

void create_texture(std::uint64_t* object, const kb_cuda_texture* texture) {
  const kb_cuda_format format = check_texture(*texture);
  const bool has_border = std::ranges::count(texture->address, 3) > 0 && std::ranges::count(texture->border, 0.0F) < 4;
  require(texture->is_srgb == 0 && !has_border, cudaErrorNotSupported);
  const kb_cuda_array shape = texture->array ? find_array(texture->array).shape : shape_in_memory(*texture);
  const int rank = shape.extents[2] > 0 ? 3 : shape.extents[1] > 0 ? 2 : 1;
  const size_t row_texels = texture->array || rank == 1 ? shape.extents[0] : texture->pitch / texel_bytes(format);

  auto texels =
      std::make_unique<kb_texels>(kb_texels{{{},
                                             rank,
                                             channel_kind(format),
                                             format.bits[0],
                                             channels_of(format),
                                             texture->filter,
                                             {},
                                             texture->normalized_coordinates},
                                            static_cast<char*>(texture->array ? texture->array : texture->memory),
                                            static_cast<std::int64_t>(row_texels)});
  for (int axis = 0; axis < rank; ++axis) {
    texels->description.extents[rank - 1 - axis] = static_cast<std::int64_t>(shape.extents[axis]);
    texels->description.address[rank - 1 - axis] = address_mode(*texture, axis);
  }
  const std::lock_guard lock(objects().mutex);
  *object = reinterpret_cast<std::uintptr_t>(texels.get());
  objects().all.emplace(*object, std::move(texels));
}

void create_surface(std::uint64_t* object, void* array) {
  kb_cuda_texture texture{};
  texture.array = find_array(array).handle;
  create_texture(object, &texture);
}

void destroy_object(std::uint64_t object) {
  const std::lock_guard lock(objects().mutex);
  require(object == 0 || objects().all.erase(object) > 0);
}

}  // namespace

void add_texture_functions(kb_cuda_api& table) {
  table.create_array = with_result<create_array>;
  table.describe_array = describe_array;
  table.destroy_array = with_result<destroy_array>;
  table.create_texture = with_result<create_texture>;
  table.destroy_texture = with_result<destroy_object>;
  table.create_surface = with_result<create_surface>;
  table.destroy_surface = with_result<destroy_object>;
}

void free_arrays(const void* owner) {
  for (const Array& array : take_arrays(device(), owner)) give_back(array);
}

}  // namespace kbrt::cpu::host
