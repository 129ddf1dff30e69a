#include "call/check_call.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "call/launch_check.h"
#include "call/synced.h"
#include "memory/texture.h"
#include "support/error.h"
#include "support/settings.h"

namespace kbrt {
namespace {

std::string name(const Parameter& parameter) { return "'" + std::string(parameter.name) + "'"; }
std::string name(const Operand& operand) { return name(*operand.parameter); }
std::string shape(const Operand& operand) { return to_string(operand.shape, operand.parameter->rank); }

[[noreturn]] void reject(const Call& call, const std::string& why, int argument) {
  throw Error(KB_ERROR_ARGUMENT, std::string(call.kernel->name) + ": " + why, argument);
}

bool covers(const Extents& shape, const Extents& range) {
  return volume(range) == 0 || (shape[0] >= range[0] && shape[1] >= range[1] && shape[2] >= range[2]);
}

void read_texture(Call& call, Placement& placement, const Parameter& parameter, const TextureDemand& demand) {
  const int position = parameter.position;
  Operand& operand = call.operands.emplace_back();
  operand.parameter = &parameter;
  operand.owner = position;
  operand.written = parameter.use.is_written;
  kb_texture* handle = *static_cast<kb_texture* const*>(call.arguments[position]);
  operand.texture = &placement.keep(handle, operand.written, parameter.name, position);
  operand.shape = operand.texture->texels.extents;
  if (const std::string why = operand.texture->why_not(demand); !why.empty()) {
    reject(call, name(parameter) + " " + why, position);
  }
}

// Reads the argument of a view or of a reducer.
void read_view(Call& call, Placement& placement, const Parameter& parameter) {
  const int position = parameter.position;
  const auto* layout = parameter.as<Parameter::View>();
  const auto* view = static_cast<const kb_view*>(call.arguments[position]);
  const Region region = Region::of(view, parameter.rank, parameter.size, parameter.name, position);
  if (layout && layout->has_int_extents && volume(region.extents) > INT_MAX) {
    reject(call,
           name(parameter) + " has " + std::to_string(volume(region.extents)) +
               " elements, but the function keeps extents in 32 bits; use std::int64_t there",
           position);
  }
  const bool written = parameter.use.is_written || parameter.is_reducer();
  Buffer* buffer = placement.keep(*view, region, written, parameter.name, position);
  if (view->device) placement.require(*view->device, parameter.name, position);
  call.operands.push_back({.parameter = &parameter,
                           .shape = region.extents,
                           .region = region,
                           .on_host = view->device == nullptr,
                           .buffer = buffer,
                           .texture = nullptr,
                           .owner = position,
                           .alignment = layout ? layout->alignment : 1,
                           .used = layout && !parameter.use.is_shape_only && !region.empty(),
                           .needs_contents = false,
                           .written = written,
                           .poisoned = false,
                           .follows_range = false,
                           .windowed = false,
                           .needs_dense = layout && layout->needs_dense_rows});
}

void read_arguments(Call& call, Placement& placement) {
  call.operands.reserve(call.kernel->operand_count);
  for (const Parameter& parameter : call.kernel->parameters) {
    if (!call.arguments[parameter.position]) reject(call, name(parameter) + " is null", parameter.position);
    if (const auto* demand = parameter.as<TextureDemand>()) {
      read_texture(call, placement, parameter, *demand);
    } else if (!parameter.is_value()) {
      read_view(call, placement, parameter);
    }
  }
  for (const Operand& operand : call.operands) {
    if (!operand.is_result()) continue;
    call.results.push_back(&operand);
    if (operand.shape[2] != 1) {
      reject(call, name(operand) + " has " + std::to_string(operand.shape[2]) + " elements, but a result takes 1",
             operand.position());
    }
  }
}

void run_prologue(Call& call) {
  const Kernel& kernel = *call.kernel;
  if (!kernel.prologue) return;
  std::int64_t range[3] = {};
  kb_fault fault{};
  const int failed = kernel.prologue(Arguments(call).pointers(), range, &fault);
  throw_if_faulted(fault, kernel);
  if (failed >= 0) {
    const kb_requirement& requirement = kernel.requirements[failed];
    std::string shapes;
    for (const Operand& operand : call.operands) {
      if (operand.is_result()) continue;
      shapes += (shapes.empty() ? "; " : ", ") + name(operand) + " has shape " + shape(operand);
    }
    reject(call, "the call must satisfy " + std::string(requirement.text) + shapes, requirement.parameter);
  }
  call.range = to_extents(range, kernel.rank);
  if (!is_plausible(call.range, 1)) {
    reject(call, "kb::over gives the impossible range " + to_string(call.range, kernel.rank), -1);
  }
}

// A view that is empty along another axis is excused, because a loop over that axis may hold the subscript.
void check_followed_axes(const Call& call, const Operand& operand) {
  const int rank = operand.parameter->rank;
  for (int bit = 0; operand.use().followed_axes >> bit != 0; ++bit) {
    if ((operand.use().followed_axes >> bit & 1) == 0) continue;
    Extents others = operand.shape;
    const std::int64_t extent = std::exchange(others[3 - rank + bit / 3], 1);
    if (extent >= call.range[3 - call.kernel->rank + bit % 3] || volume(others) == 0 || volume(call.range) == 0)
      continue;
    reject(call,
           name(operand) + " has shape " + shape(operand) + ", but its axis " + std::to_string(bit / 3) +
               " must cover axis " + std::to_string(bit % 3) + " of the range " +
               to_string(call.range, call.kernel->rank),
           operand.position());
  }
}

void check_shapes(Call& call) {
  const Operand* first = nullptr;
  for (const Operand& operand : call.operands) {
    if (!operand.use().is_range) continue;
    if (!first) first = &operand;
    call.range = first->shape;
    if (operand.shape == call.range) continue;
    reject(call,
           name(operand) + " has shape " + shape(operand) + ", but must match " + name(*first) + ", which has shape " +
               shape(*first),
           operand.position());
  }
  for (const Operand& operand : call.operands) {
    check_followed_axes(call, operand);
    if (!operand.use().covers_range || covers(operand.shape, call.range)) continue;
    reject(call,
           name(operand) + " has shape " + shape(operand) + ", but must cover the range " +
               to_string(call.range, call.kernel->rank),
           operand.position());
  }
}

// Sets the range, which for anything but an index kernel says only whether there is something to run.
void find_range(Call& call) {
  const int last = call.kernel->parameter_count();
  if (call.is_index_kernel()) {
    run_prologue(call);
    return check_shapes(call);
  }
  call.range = {1, 1, 1};
  if (call.is_global_kernel()) {
    const auto* config = static_cast<const kb_launch_config*>(call.arguments[last]);
    if (!config) reject(call, "the launch configuration is null", last);
    check_launch(call.kernel->name, *config, {}, last);
    if (block_count(*config) == 0) call.range = {};
  } else if (call.kernel->returns_value && !call.arguments[last]) {
    reject(call, "the pointer to the result is null", last);
  }
}

void choose_paths(Call& call) {
  const bool fast = settings().fast_paths && !call.debug;
  for (Operand& operand : call.operands) {
    operand.follows_range =
        call.is_index_kernel() && !operand.texture && operand.use().is_elementwise && covers(operand.shape, call.range);
    operand.windowed = fast && operand.follows_range;
    const bool discarded = operand.use().is_discarded;
    const bool overwritten = operand.use().is_overwritten && operand.shape == call.range;
    operand.needs_contents = !(fast && (discarded || overwritten)) && !operand.is_result();
    operand.poisoned = discarded && call.debug;
  }
}

bool share_memory(const Operand& a, const Operand& b) {
  if (a.use().is_shape_only || b.use().is_shape_only) return false;
  // Two synced arrays over one memory each have a side of their own on the device.
  if (Synced::from(a.buffer) && Synced::from(b.buffer) && a.buffer != b.buffer) return false;
  return a.texture || b.texture ? a.texture == b.texture : overlap(a.region, b.region);
}

// Whether the two views are the same memory in a kernel from C#, which allows that for any two plain views.
bool are_allowed_aliases(const Call& call, const Operand& a, const Operand& b) {
  const auto is_plain = [](const Operand& operand) { return !operand.is_result() && !operand.is_bins(); };
  return call.kernel->is_from_csharp && is_plain(a) && is_plain(b) && share_memory(a, b) && a.region == b.region;
}

// Through such an alias the kernel may reach any element of the other view, so no view of the call can go in chunks.
void forbid_chunks_for_aliases(Call& call) {
  const auto has_unrestricted_alias = [&](const Operand& a) {
    return !a.use().allows_in_place && std::ranges::any_of(call.operands, [&](const Operand& b) {
      return &a != &b && are_allowed_aliases(call, a, b);
    });
  };
  if (!call.kernel->is_from_csharp || std::ranges::none_of(call.operands, has_unrestricted_alias)) return;
  for (Operand& operand : call.operands) operand.follows_range = operand.windowed = false;
}

// Views that are the same memory become one. Any other overlap with a written view has no defined result.
void merge_aliases(Call& call) {
  for (Operand& later : call.operands) {
    for (Operand& earlier : call.operands) {
      if (&earlier == &later) break;
      if (!share_memory(earlier, later)) continue;
      if (Synced::from(earlier.buffer) != Synced::from(later.buffer)) {
        reject(
            call,
            name(later) + " and " + name(earlier) +
                " are a synced array and the memory that it wraps, which may be stale; pass the synced array as both",
            later.position());
      }
      const bool writes = earlier.use().is_written || later.use().is_written;
      const bool elementwise = earlier.use().allows_in_place && later.use().allows_in_place;
      if (elementwise && later.texture) {
        call.aliased |= writes;
      } else if ((elementwise && earlier.region == later.region) || are_allowed_aliases(call, earlier, later)) {
        if (earlier.owner != earlier.position()) continue;  // Its owner has taken `later` already.
        later.owner = earlier.position();
        earlier.alignment = std::max(earlier.alignment, later.alignment);
        earlier.written |= later.written;
        earlier.needs_dense |= later.needs_dense;
        earlier.needs_contents = true;
        earlier.poisoned = false;
        call.aliased |= writes;
      } else if (writes) {
        reject(call,
               name(later) + " overlaps " + name(earlier) + ", and the kernel writes to one of them" +
                   (earlier.is_result() || later.is_result() ? "; give a result an element of its own"
                    : elementwise ? "; they may be the same view, but not partly so"
                                  : " while it uses other elements than its own; pass separate memory"),
               later.position());
      }
    }
  }
  call.owners.reserve(call.operands.size());
  for (const Operand& operand : call.operands) {
    if (operand.used && operand.owner == operand.position()) call.owners.push_back(&operand);
  }
}

// Where the kernel cannot tell, a dense block is one long row: short rows then vectorise and pack too.
void flatten(Call& call) {
  if (call.kernel->rank == 1 || volume(call.range) == 0 || call.kernel->uses_position) return;
  for (const Operand& operand : call.operands) {
    if (!operand.use().is_elementwise) continue;
    if (!operand.windowed || operand.shape != call.range || !operand.region.is_dense()) return;
  }
  call.range = {1, 1, volume(call.range)};
  for (Operand& operand : call.operands) {
    if (operand.windowed)
      operand.region = Region::dense(operand.region.data, call.range, operand.region.element_size());
  }
}

}  // namespace

void check_call(Call& call, Placement& placement) {
  read_arguments(call, placement);
  find_range(call);
  choose_paths(call);
  forbid_chunks_for_aliases(call);
  merge_aliases(call);
  if (!call.debug) flatten(call);
}

}  // namespace kbrt
