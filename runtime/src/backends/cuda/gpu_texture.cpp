#include "backends/cuda/gpu_texture.h"

#include "backends/cuda/gpu_buffer.h"

namespace kbrt::cuda {
namespace {

constexpr std::int64_t kLinearAlignment = 512;

std::size_t size(std::int64_t value) { return static_cast<std::size_t>(value); }

}  // namespace

void GpuTexture::create(GpuStream& stream) {
  const int rank = description.rank;
  const int format = kFormats[description.channel_kind][description.channel_bits / 16];
  storage = stream.allocate(rank == 1 ? texels.bytes() + kLinearAlignment : 0);
  if (rank == 1) {
    texels.data = storage->data + -reinterpret_cast<std::uintptr_t>(storage->data) % kLinearAlignment;
  }
  if (rank > 1 || texels.extents[2] <= kLongestSampled) {
    const ArrayDescription shape{size(texels.extents[2]),
                                 rank > 1 ? size(texels.extents[1]) : 0,
                                 rank > 2 ? size(texels.extents[0]) : 0,
                                 format,
                                 static_cast<unsigned>(description.channels),
                                 allows(surface) ? kArraySurface : 0};
    gpu_.allocate_with(texels.bytes(), [&] { return driver().cuArray3DCreate(&array_, &shape); });
    counted_array_.emplace(gpu_.position, texels.bytes());
    const Buffers used{{storage, true}};
    stream.begin_use(used);
    copy_array(stream.queue(), stream.allocate(texels.bytes())->data, true);
    stream.end_use(used);
  }
  create_objects(format);
}

void GpuTexture::create_objects(int format) {
  const Resource in_array{kResourceArray, array_, 0, 0, 0, 0, 0, {}, 0};
  const Resource linear{kResourceLinear,
                        texels.data,
                        format,
                        static_cast<unsigned>(description.channels),
                        size(texels.bytes()),
                        0,
                        0,
                        {},
                        0};
  for (const Use use : {sampled_floats, sampled_integers, fetched_floats, fetched_integers}) {
    if (!allows(use)) continue;
    const bool is_sampled = use == sampled_floats || use == sampled_integers;
    Sampler sampler{};
    for (int axis = 0; axis < 3; ++axis) {
      const bool applies = is_sampled && axis < description.rank;
      sampler.address_modes[axis] =
          kAddressModes[applies ? description.address[description.rank - 1 - axis] : KB_ADDRESS_CLAMP];
    }
    if (is_sampled) sampler.filter = description.filter;
    if (is_sampled && description.normalized_coordinates != 0) sampler.flags |= kNormalizedCoordinates;
    if (use == sampled_integers || use == fetched_integers) sampler.flags |= kReadAsInteger;
    gpu_.check(driver().cuTexObjectCreate(&objects_[use], is_sampled ? &in_array : &linear, &sampler, nullptr),
               "creating a texture");
  }
  if (allows(surface)) gpu_.check(driver().cuSurfObjectCreate(&objects_[surface], &in_array), "creating a texture");
  for (std::size_t use = 0; use < operands.size(); ++use) {
    operands[use].object = reinterpret_cast<std::uintptr_t>(objects_[use]);
    operands[use].surface = reinterpret_cast<std::uintptr_t>(objects_[surface]);
    operands[use].data = texels.data;
  }
}

// The driver frees arrays and texture objects at once, whatever is queued, so this waits first.
GpuTexture::~GpuTexture() {
  gpu_.clean_up([this] {
    if (storage) storage->synchronize();
    for (std::size_t use = 0; use < objects_.size(); ++use) {
      if (objects_[use]) (use == surface ? driver().cuSurfObjectDestroy : driver().cuTexObjectDestroy)(objects_[use]);
    }
    if (array_) driver().cuArrayDestroy(array_);
  });
}

void GpuTexture::copy_array(Queue queue, char* dense, bool to_array) {
  const Copy3D::Side array{0, 0, 0, 0, kMemoryArray, nullptr, nullptr, array_, nullptr, 0, 0};
  const Copy3D::Side memory{
      0, 0, 0, 0, kMemoryUnified, nullptr, dense, nullptr, nullptr, size(texels.row_bytes()), size(texels.extents[1])};
  const Copy3D copy{to_array ? memory : array, to_array ? array : memory, size(texels.row_bytes()),
                    size(texels.extents[1]), size(texels.extents[0])};
  gpu_.check(driver().cuMemcpy3DAsync(&copy, queue), "copying a texture");
}

void GpuTexture::mirror(Queue queue, bool from_array) {
  if (array_ && texels.data) copy_array(queue, texels.data, !from_array);
}

// The texels pass through dense memory on the device, so all kinds of view take the paths that they always do.
void GpuTexture::copy(GpuStream& stream, const Copy& copy) {
  Copy plain = copy;
  Region& dense = plain.to_texture ? plain.to : plain.from;
  if (texels.data) {
    stream.transfer(plain);
    if (copy.to_texture) mirror(stream.queue(), false);
    return;
  }
  const GpuBuffer temporary(stream, texels.bytes());
  dense.data = temporary.data;
  if (!copy.to_texture) copy_array(stream.queue(), dense.data, false);
  stream.transfer(plain);
  if (copy.to_texture) copy_array(stream.queue(), dense.data, true);
}

}  // namespace kbrt::cuda
