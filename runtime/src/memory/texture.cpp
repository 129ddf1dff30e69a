#include "memory/texture.h"

#include <algorithm>

#include "support/error.h"

namespace kbrt {
namespace {

bool has_wide_integers(const kb_texture_description& texture) {
  return texture.channel_kind != KB_CHANNEL_FLOAT && texture.channel_bits == 32;
}

// As in "4 channels of 8-bit unsigned integers".
std::string format_name(int channels, int bits, int kind) {
  constexpr const char* kKinds[] = {"unsigned integers", "signed integers", "floats"};
  return std::to_string(channels) + (channels == 1 ? " channel of " : " channels of ") + std::to_string(bits) +
         "-bit " + kKinds[kind];
}

}  // namespace

Texture::Texture(const kb_texture_description& description)
    : description(description),
      texels(Region::dense(nullptr, to_extents(description.extents, description.rank),
                           description.channels * description.channel_bits / 8)) {
  for (kb_texture_operand& each : operands) std::ranges::copy(description.extents, each.extents);
}

void Texture::check(const kb_texture_description& texture) {
  const auto need = [](bool holds, const std::string& what) {
    if (!holds) throw Error(KB_ERROR_ARGUMENT, "a texture " + what);
  };
  const auto among = [](int value, std::initializer_list<int> choices) {
    return std::ranges::count(choices, value) > 0;
  };
  need(among(texture.rank, {1, 2, 3}), "has rank 1, 2 or 3");
  need(among(texture.channels, {1, 2, 4}), "has 1, 2 or 4 channels");
  need(among(texture.channel_kind, {KB_CHANNEL_UNSIGNED, KB_CHANNEL_SIGNED, KB_CHANNEL_FLOAT}) &&
           among(texture.channel_bits, {texture.channel_kind == KB_CHANNEL_FLOAT ? 16 : 8, 16, 32}),
       "holds integers of 8, 16 or 32 bits, or floats of 16 or 32");
  need(among(texture.filter, {KB_FILTER_POINT, KB_FILTER_LINEAR}), "has the point or the linear filter");
  need(texture.filter == KB_FILTER_POINT || !has_wide_integers(texture),
       "of 32-bit integers cannot be filtered; use the point filter, or store floats");

  constexpr Extents kLargest[] = {{1, 1, 1 << 27}, {1, 65536, 131072}, {16384, 16384, 16384}};
  const Extents& largest = kLargest[texture.rank - 1];
  const Extents extents = to_extents(texture.extents, texture.rank);
  for (int axis = 0; axis < 3; ++axis) {
    need(extents[axis] >= 1 && extents[axis] <= largest[axis],
         "cannot have the shape " + to_string(extents, texture.rank) + ": it must not be empty, nor larger than " +
             to_string(largest, texture.rank));
  }
  for (int axis = 0; axis < texture.rank; ++axis) {
    const bool repeats = among(texture.address[axis], {KB_ADDRESS_WRAP, KB_ADDRESS_MIRROR});
    need(repeats || among(texture.address[axis], {KB_ADDRESS_CLAMP, KB_ADDRESS_BORDER}), "has no such address mode");
    // CUDA would silently clamp.
    need(!repeats || texture.normalized_coordinates != 0, "that wraps or mirrors needs normalised coordinates");
  }
}

Texture::Use Texture::use_of(const TextureDemand& demand) const {
  if (demand.reading == TextureDemand::Reading::surface) return surface;
  const bool floats =
      demand.is_stored_type ? !has_wide_integers(description) : demand.channel_kind == NumberKind::floating;
  if (demand.reading == TextureDemand::Reading::fetched) return floats ? fetched_floats : fetched_integers;
  return floats ? sampled_floats : sampled_integers;
}

std::string Texture::why_not(Use use) const {
  const std::int64_t length = description.rank == 1 ? description.extents[0] : 0;
  const auto too_long = [&](std::int64_t most, const char* what) {
    return length <= most ? "" : "has " + std::to_string(length) + " texels, but " + what + std::to_string(most);
  };
  if (use == surface) return too_long(kLongestSurface, "a surface of rank 1 can have at most ");
  const bool floats = use == sampled_floats || use == fetched_floats;
  if (floats && has_wide_integers(description)) return "holds 32-bit integers, but the kernel reads floats";
  if (!floats && description.channel_kind == KB_CHANNEL_FLOAT) return "holds floats, but the kernel reads integers";
  if (use == fetched_floats || use == fetched_integers) return description.rank == 1 ? "" : "has a rank above 1";
  if (!floats && description.filter == KB_FILTER_LINEAR) {
    return "has the linear filter, but the kernel reads integers; use the point filter, or read floats";
  }
  return too_long(kLongestSampled, "one of rank 1 that is sampled can have at most ");
}

std::string Texture::why_not(const TextureDemand& demand) const {
  if (demand.rank == 0) return "";
  if (demand.rank != description.rank) {
    return "has rank " + std::to_string(description.rank) + ", not " + std::to_string(demand.rank);
  }
  const int channels = demand.channels;
  const int kind = static_cast<int>(demand.channel_kind);
  const bool same_size = demand.texel_size == texels.element_size();
  const bool fits = demand.is_stored_type
                        ? same_size && channels == description.channels && kind == description.channel_kind
                    : demand.reading == TextureDemand::Reading::surface ? same_size
                                                                        : channels <= description.channels;
  if (!fits) {
    return "holds " + format_name(description.channels, description.channel_bits, description.channel_kind) +
           ", but the kernel takes " + format_name(channels, demand.texel_size * 8 / channels, kind);
  }
  return demand.reading == TextureDemand::Reading::other ? "" : why_not(use_of(demand));
}

}  // namespace kbrt
