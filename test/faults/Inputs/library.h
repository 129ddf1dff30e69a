// A kernel library by hand, because generated CUDA code needs the real driver.
#pragma once

#include <kernelbind/abi.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>

#include "fake_driver.h"

namespace library {

inline std::uint32_t stepped(std::uint32_t value) { return value * 3 + 1; }

inline std::uint32_t* elements(const kb_launch& launch, const void* operand) {
  return *static_cast<std::uint32_t* const*>(operand) + launch.origin[2];
}

inline fake::Work queue_step(void** parameters) {
  const kb_launch launch = *static_cast<const kb_launch*>(parameters[0]);
  std::uint32_t* first = elements(launch, parameters[1]);
  return {first, [=] { std::transform(first, first + launch.count[2], first, stepped); }};
}

inline void step_on_cpu(const kb_launch* launch, const void* const* arguments) {
  std::uint32_t* first = elements(*launch, arguments[0]);
  std::transform(first, first + launch->count[2], first, stepped);
}

inline fake::Work queue_sum(void** parameters) {
  const kb_launch launch = *static_cast<const kb_launch*>(parameters[0]);
  const std::uint32_t* first = elements(launch, parameters[1]);
  void* result = static_cast<const kb_result_operand*>(parameters[2])->result;
  return {first, [=] {
            const std::uint64_t sum = std::accumulate(first, first + launch.count[2], std::uint64_t{0});
            std::memcpy(result, &sum, sizeof sum);
          }};
}

template <fake::Kernel Function>
constexpr kb_cuda_code kOnGpu{[](std::int32_t variant, void** function) -> const char* {
                                *function = variant == KB_CUDA_PLAIN ? reinterpret_cast<void*>(Function) : nullptr;
                                return nullptr;
                              },
                              1, nullptr};
constexpr kb_cpu_code kOnCpu{nullptr, {step_on_cpu, step_on_cpu, step_on_cpu}, {}, nullptr};

constexpr std::uint32_t kOwnElement = KB_VIEW_IS_RANGE | KB_VIEW_ELEMENTWISE;
constexpr kb_parameter kInChunks[] = {{"data", 1, 4, 4, kOwnElement | KB_VIEW_WRITTEN}};
constexpr kb_parameter kWhole[] = {{"data", 1, 4, 4, KB_VIEW_IS_RANGE | KB_VIEW_WRITTEN}};
constexpr kb_parameter kSummed[] = {{"data", 1, 4, 4, kOwnElement}, {"sum", 1, 8, 8, KB_REDUCER_SUM | KB_VIEW_WRITTEN}};

inline std::uint32_t gpu_constant = 0;

// result[0] = gpu_constant;
inline fake::Work queue_read_constant(void** parameters) {
  std::uint32_t* result = *static_cast<std::uint32_t**>(parameters[0]);
  return {result, [=] { *result = gpu_constant; }};
}

inline const char* write_constant(const void* bytes, std::int64_t count) {
  std::memcpy(&gpu_constant, bytes, count);
  return nullptr;
}

constexpr kb_parameter kValue[] = {{"value", 0, 4, 4, 0}};
constexpr kb_parameter kPointer[] = {{"result", 1, 4, 4, KB_VIEW_WRITTEN}};

inline void* slots[11];
inline const kb_kernel step{"step",        1,      0, 1, kInChunks, nullptr, &kOnCpu, &kOnGpu<queue_step>, &slots[0],
                            KB_KIND_INDEX, nullptr};
inline const kb_kernel step_whole{"step_whole",  1,      0, 1, kWhole, nullptr, &kOnCpu, &kOnGpu<queue_step>, &slots[1],
                                  KB_KIND_INDEX, nullptr};
inline const kb_kernel sum{"sum",         1,      0, 2, kSummed, nullptr, &kOnCpu, &kOnGpu<queue_sum>, &slots[2],
                           KB_KIND_INDEX, nullptr};
inline const kb_library all{KB_ABI_VERSION, 0, 0, "by_hand", &step, &slots[3], &slots[4], 0, nullptr};
inline const kb_library debug{KB_ABI_VERSION, 1, 0, "debug", &step, &slots[5], &slots[6], 0, nullptr};

inline const kb_kernel read_constant{
    "read_constant", 1,      0, 1, kPointer, nullptr, nullptr, &kOnGpu<queue_read_constant>, &slots[7],
    KB_KIND_BLOCKS,  nullptr};
inline const kb_kernel set_constant{"set_constant", 0,      0, 1, kValue, nullptr, nullptr, nullptr, &slots[8],
                                    KB_KIND_SETTER, nullptr};
inline const kb_constant constant{&set_constant, {}, nullptr, write_constant};
inline const kb_library with_constant{KB_ABI_VERSION, 0,          0, "with_constant", &step,
                                      &slots[9],      &slots[10], 1, &constant};

}  // namespace library
