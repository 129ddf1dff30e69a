#include "call/kernel.h"

#include <algorithm>

#include "support/error.h"
#include "support/slot.h"

namespace kbrt {
namespace {

struct Flags {
  std::uint32_t bits;

  bool has(std::uint32_t any) const { return (bits & any) != 0; }
};

NumberKind number_kind(Flags flags) {
  if (flags.has(KB_NUMBER_FLOAT)) return NumberKind::floating;
  return flags.has(KB_NUMBER_SIGNED) ? NumberKind::signed_integer : NumberKind::unsigned_integer;
}

TextureDemand::Reading texture_reading(Flags flags) {
  using enum TextureDemand::Reading;
  if (flags.has(KB_TEXTURE_SURFACE)) return surface;
  if (flags.has(KB_TEXTURE_FETCHED)) return fetched;
  return flags.has(KB_TEXTURE_SAMPLED) ? sampled : other;
}

decltype(Parameter::role) decode_role(const kb_parameter& table) {
  using enum Parameter::Reducer::Operation;
  const Flags flags{table.flags};
  if (flags.has(KB_TEXTURE)) {
    return TextureDemand{.rank = table.rank,
                         .texel_size = table.size,
                         .channels = table.alignment,  // The table has no field of its own for them.
                         .channel_kind = number_kind(flags),
                         .is_stored_type = flags.has(KB_TEXTURE_TYPED),
                         .reading = texture_reading(flags)};
  }
  if (table.rank == 0) return Parameter::Value{};
  if (flags.has(KB_REDUCER_SUM | KB_REDUCER_MINIMUM | KB_REDUCER_MAXIMUM)) {
    const bool is_indexed = flags.has(KB_REDUCER_INDEXED);
    return Parameter::Reducer{.operation = flags.has(KB_REDUCER_SUM)       ? sum
                                           : flags.has(KB_REDUCER_MINIMUM) ? minimum
                                                                           : maximum,
                              .number = number_kind(flags),
                              .number_size = table.alignment,
                              .is_indexed = is_indexed,
                              .words = is_indexed ? 2 : table.size / table.alignment};
  }
  return Parameter::View{.alignment = table.alignment,
                         .needs_dense_rows = flags.has(KB_VIEW_DENSE),
                         .has_int_extents = flags.has(KB_VIEW_SMALL),
                         .bins = flags.has(KB_VIEW_BINS) ? std::optional(number_kind(flags)) : std::nullopt};
}

Parameter decode_parameter(const kb_parameter& table, int position) {
  const Flags flags{table.flags};
  return {.name = table.name,
          .position = position,
          .rank = table.rank,
          .size = table.size,
          .use = {.is_written = flags.has(KB_VIEW_WRITTEN),
                  .is_elementwise = flags.has(KB_VIEW_ELEMENTWISE),
                  .allows_in_place = flags.has(KB_VIEW_IN_PLACE) || flags.has(KB_VIEW_ELEMENTWISE),
                  .is_overwritten = flags.has(KB_VIEW_OVERWRITTEN),
                  .is_discarded = flags.has(KB_VIEW_DISCARDED),
                  .is_shape_only = flags.has(KB_VIEW_SHAPE_ONLY),
                  .is_range = flags.has(KB_VIEW_IS_RANGE),
                  .covers_range = flags.has(KB_VIEW_COVERS_RANGE),
                  .followed_axes = flags.bits / KB_VIEW_FOLLOWS(0, 0) % 512},
          .role = decode_role(table)};
}

Kernel decode_kernel(const kb_kernel& table, DeviceSlots& device_slots, std::pmr::memory_resource* memory) {
  using enum Kernel::Kind;
  constexpr std::array kKinds{index, global, host_function, hand_written, setter};  // By KB_KIND_*.
  const Kernel::Kind kind = kKinds.at(table.kind);
  std::pmr::vector<Parameter> parameters(memory);
  const int count = kind == hand_written ? 0 : table.parameter_count;
  parameters.reserve(count);
  for (int position = 0; position < count; ++position) {
    parameters.push_back(decode_parameter(table.parameters[position], position));
  }
  const std::size_t operand_count = parameters.size() - std::ranges::count_if(parameters, &Parameter::is_value);
  const bool has_bins = std::ranges::any_of(parameters, &Parameter::is_bins);
  const Flags flags{table.flags};
  return {.table = table,
          .name = table.name,
          .kind = kind,
          .rank = table.rank,
          .parameters = std::move(parameters),
          .operand_count = operand_count,
          .has_bins = has_bins,
          .prologue = table.cpu ? table.cpu->prologue : nullptr,
          .requirements = table.requirements,
          .why_gpu_only = table.gpu_only,
          .has_loops = flags.has(KB_KERNEL_HAS_LOOPS),
          .uses_position = flags.has(KB_KERNEL_USES_POSITION),
          .prints = flags.has(KB_KERNEL_PRINTS),
          .is_from_csharp = flags.has(KB_KERNEL_FROM_CSHARP),
          .returns_value = flags.has(KB_KERNEL_RETURNS),
          .is_serial = flags.has(KB_KERNEL_SERIAL),
          .uses_legacy_stream = flags.has(KB_KERNEL_DEFAULT_STREAM),
          .is_stateful = flags.has(KB_KERNEL_STATEFUL),
          .follows_library_device = flags.has(KB_KERNEL_ON_DEVICE),
          .may_read_constants = !flags.has(KB_KERNEL_NO_CONSTANTS),
          .device_slots = device_slots};
}

struct KernelState {
  explicit KernelState(const kb_kernel& table) {
    if (table.kind != KB_KIND_HOST) kernel.emplace(decode_kernel(table, device_slots, std::pmr::new_delete_resource()));
  }

  DeviceSlots device_slots{};
  std::optional<Kernel> kernel;
};

}  // namespace

void check_abi_version(const kb_library& library) {
  if (library.abi_version <= KB_ABI_VERSION) return;
  throw Error(KB_ERROR_VERSION, "library '" + std::string(library.name) +
                                    "' needs a kernelbind runtime of ABI version " +
                                    std::to_string(library.abi_version) + ", but this one has version " +
                                    std::to_string(KB_ABI_VERSION) + "; update the runtime");
}

const Kernel& decode(const kb_kernel& table, std::optional<Kernel>& storage, std::pmr::memory_resource* memory) {
  auto& state = state_in<KernelState>(table.state, [&] { return std::make_unique<KernelState>(table); });
  return state.kernel ? *state.kernel : storage.emplace(decode_kernel(table, state.device_slots, memory));
}

}  // namespace kbrt
