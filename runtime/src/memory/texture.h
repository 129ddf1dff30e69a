// What both back ends' textures share: their limits, and which uses each allows.
#pragma once

#include <array>

#include "queue/device.h"

namespace kbrt {

// CUDA keeps rank 1 in linear memory for tex1Dfetch, and in an array, which is much shorter, for the other functions.
constexpr std::int64_t kLongestSampled = 131072;
constexpr std::int64_t kLongestSurface = 32768;

struct Texture {
  // The objects that kernels may get.
  enum Use { sampled_floats, sampled_integers, fetched_floats, fetched_integers, surface, use_count };

  explicit Texture(const kb_texture_description& description);
  virtual ~Texture() = default;

  // Throws KB_ERROR_ARGUMENT unless each device takes it.
  static void check(const kb_texture_description& description);

  bool allows(Use use) const { return why_not(use).empty(); }
  // Why a kernel cannot take it for this parameter; empty if it can.
  std::string why_not(const kb_parameter& parameter) const;
  const kb_texture_operand& operand(const kb_parameter& parameter) const { return operands[use_of(parameter)]; }

  kb_texture_description description;
  Region texels;                    // Dense. The data is null where the device keeps them in an array alone.
  std::shared_ptr<Buffer> storage;  // Orders the work on it.
  std::array<kb_texture_operand, use_count> operands{};

 private:
  Use use_of(const kb_parameter& parameter) const;
  std::string why_not(Use use) const;
};

}  // namespace kbrt
