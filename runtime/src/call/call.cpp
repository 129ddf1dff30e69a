#include "call/call.h"

#include <algorithm>
#include <cstring>

#include "memory/texture.h"
#include "support/error.h"

namespace kbrt {
namespace {

// Integer arithmetic, because the address of element 0 may lie outside a chunk's memory.
char* shifted(void* data, std::int64_t bytes) {
  return reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(data) + static_cast<std::uintptr_t>(bytes));
}

kb_operand describe(const Operand& operand, const Region& region, const Extents& origin) {
  return {shifted(region.data, -region.offset(origin)),
          operand.shape[2],
          operand.shape[1],
          region.strides[1],
          operand.shape[0],
          region.strides[0]};
}

}  // namespace

KeptCall::KeptCall(const Call& original) : call_(*original.library, *original.kernel, nullptr, &memory_) {
  call_ = original;  // The vectors keep their own allocator.
  for (auto* operands : {&call_.owners, &call_.results}) {
    for (const Operand*& operand : *operands) operand = &call_.operands[operand - original.operands.data()];
  }
  if (original.kernel->kind == Kernel::Kind::host_function) {
    call_.kernel = &host_function_.emplace(*original.kernel);
    for (Operand& operand : call_.operands) operand.parameter = &call_.kernel->parameters[operand.position()];
  }
  const int count = call_.kernel->parameter_count();
  const void** arguments = std::pmr::polymorphic_allocator<const void*>(&memory_).allocate(count + 1);
  const auto keep = [&](int position, std::size_t size) {
    arguments[position] = std::memcpy(memory_.allocate(size), original.arguments[position], size);
  };
  std::fill_n(arguments, count + 1, nullptr);
  for (const Parameter& parameter : call_.kernel->parameters) {
    if (parameter.is_value()) keep(parameter.position, parameter.size);
  }
  if (call_.is_global_kernel()) keep(count, sizeof(kb_launch_config));
  call_.arguments = arguments;
}

Arguments::Arguments(const Call& call) : call_(call) {
  const int count = call.kernel->parameter_count() + (call.is_index_kernel() ? 0 : 1);
  for (int k = 0; k < count; ++k) pointers_[k + 1] = call.arguments[k];
  for (const Operand& operand : call.operands) {
    views_[operand.position()] = describe(operand, operand.region, {});
    // An empty view is how C# passes a __global__ kernel a null pointer.
    if (call.is_global_kernel() && operand.region.empty()) views_[operand.position()].data = nullptr;
    pointers_[operand.position() + 1] = &views_[operand.position()];
    if (operand.texture)
      pointers_[operand.position() + 1] = &operand.texture->operand(*operand.parameter->as<TextureDemand>());
  }
}

Arguments::Arguments(const Arguments& other) : Arguments(other.call_) {
  for (const Operand& operand : call_.operands) views_[operand.position()] = other.views_[operand.position()];
}

void Arguments::move(const Operand& owner, const Region& copy, const Extents& origin) {
  for (const Operand& operand : call_.operands) {
    if (operand.owner == owner.owner) views_[operand.position()] = describe(operand, copy, origin);
  }
}

void Arguments::direct_result(const Operand& result, void* target, bool is_wide, std::uint64_t* partials,
                              std::uint32_t* arrivals) {
  const kb_indexed_operand operand{{target, partials, arrivals, is_wide ? 1 : 0}, call_.range[1], call_.range[2]};
  static_assert(sizeof operand <= sizeof(kb_operand));
  std::memcpy(&views_[result.position()], &operand, sizeof operand);
}

void Arguments::direct_bins(const Operand& bins, void* thread_copy, std::int32_t block_offset,
                            std::int32_t block_copies) {
  kb_operand& view = views_[bins.position()];
  const kb_bins_operand operand{view.data, view.columns, thread_copy, block_offset, block_copies};
  std::memcpy(&view, &operand, sizeof operand);
}

Region Arguments::window(const Operand& operand, const Box& box) const {
  const kb_operand& view = views_[operand.position()];
  Region region{nullptr, box.count, {view.plane_stride, view.row_stride, operand.region.element_size()}};
  region.data = shifted(view.data, region.offset(box.origin));
  return region;
}

void throw_if_faulted(const kb_fault& fault, const Kernel& kernel) {
  if (fault.kind == KB_FAULT_NONE) return;
  std::string what = fault.kind == KB_FAULT_DIVISION ? "integer division by zero" : "an assertion failed";
  if (fault.kind == KB_FAULT_OVERFLOW) what = "arithmetic overflow";
  if (fault.kind == KB_FAULT_ARGUMENT) what = "an argument is out of range";
  if (fault.kind == KB_FAULT_NO_MATCH) what = "no arm of the switch matches";
  if (fault.kind == KB_FAULT_BOUNDS) {
    what = "index " + to_string(to_extents(fault.index, fault.rank), fault.rank) + " is outside the shape " +
           to_string(to_extents(fault.extents, fault.rank), fault.rank);
  }
  throw Error(KB_ERROR_DEVICE, std::string(fault.file) + ":" + std::to_string(fault.line) + ": " + what +
                                   " in kernel '" + kernel.name + "'");
}

}  // namespace kbrt
