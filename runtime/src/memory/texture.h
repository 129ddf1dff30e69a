// What both back ends' textures share: their limits, and which uses each allows.
#pragma once

#include <kernelbind/abi.h>

#include <array>

#include "memory/buffer.h"
#include "memory/region.h"

namespace kbrt {

// CUDA keeps rank 1 in linear memory for tex1Dfetch, and in an array, which is much shorter, for the other functions.
constexpr std::int64_t kLongestSampled = 131072;
constexpr std::int64_t kLongestSurface = 32768;

enum class NumberKind {
  unsigned_integer = KB_CHANNEL_UNSIGNED,
  signed_integer = KB_CHANNEL_SIGNED,
  floating = KB_CHANNEL_FLOAT
};

// What a kernel's parameter asks of a texture.
struct TextureDemand {
  enum class Reading { sampled, fetched, surface, other };

  int rank;  // 0 if any texture will do.
  int texel_size;
  int channels;
  NumberKind channel_kind;
  bool is_stored_type;  // Otherwise the texel is what a __global__ kernel asks for, and may be converted.
  Reading reading;
};

struct Texture {
  // The objects that kernels may get.
  enum Use { sampled_floats, sampled_integers, fetched_floats, fetched_integers, surface, use_count };

  explicit Texture(const kb_texture_description& description);
  virtual ~Texture() = default;

  // Throws KB_ERROR_ARGUMENT unless every device can make such a texture.
  static void check(const kb_texture_description& description);

  bool allows(Use use) const { return why_not(use).empty(); }
  // Returns why the texture does not meet the demand; empty if it does.
  std::string why_not(const TextureDemand& demand) const;
  const kb_texture_operand& operand(const TextureDemand& demand) const { return operands[use_of(demand)]; }

  kb_texture_description description;
  Region texels;                    // Dense. The data is null where the device keeps them in an array alone.
  std::shared_ptr<Buffer> storage;  // The buffer by which work on the texture is ordered.
  std::array<kb_texture_operand, use_count> operands{};

 private:
  Use use_of(const TextureDemand& demand) const;
  std::string why_not(Use use) const;
};

}  // namespace kbrt
