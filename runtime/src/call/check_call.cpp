#include "call/check_call.h"

#include <algorithm>
#include <climits>
#include <span>

#include "call/host_code.h"
#include "call/synced.h"
#include "memory/texture.h"
#include "support/error.h"
#include "support/settings.h"

namespace kbrt {
namespace {

std::string name(const Call& call, const Operand& operand) {
  return "'" + std::string(call.parameter(operand).name) + "'";
}

std::string shape(const Call& call, const Operand& operand) {
  return to_string(operand.shape, call.parameter(operand).rank);
}

[[noreturn]] void reject(const Call& call, const std::string& why, int argument) {
  throw Error(KB_ERROR_ARGUMENT, std::string(call.kernel->name) + ": " + why, argument);
}

bool covers(const Extents& shape, const Extents& range) {
  return volume(range) == 0 || (shape[0] >= range[0] && shape[1] >= range[1] && shape[2] >= range[2]);
}

void read_texture(Call& call, Placement& placement, int position) {
  const kb_parameter& parameter = call.kernel->parameters[position];
  Operand& operand = call.operands.emplace_back();
  operand.position = operand.owner = position;
  operand.texture =
      &placement.keep(*static_cast<kb_texture* const*>(call.arguments[position]), parameter.name, position);
  operand.shape = operand.texture->texels.extents;
  operand.written = call.has(operand, KB_VIEW_WRITTEN);
  if (const std::string why = operand.texture->why_not(parameter); !why.empty()) {
    reject(call, name(call, operand) + " " + why, position);
  }
}

void read_arguments(Call& call, Placement& placement) {
  const std::span parameters(call.kernel->parameters, call.kernel->parameter_count);
  call.operands.reserve(std::ranges::count_if(parameters, [](const kb_parameter& each) { return each.rank > 0; }));
  for (int position = 0; position < call.kernel->parameter_count; ++position) {
    const kb_parameter& parameter = call.kernel->parameters[position];
    if (!call.arguments[position]) reject(call, "'" + std::string(parameter.name) + "' is null", position);
    if ((parameter.flags & KB_TEXTURE) != 0) {
      read_texture(call, placement, position);
      continue;
    }
    if (parameter.rank == 0) continue;
    const auto* view = static_cast<const kb_view*>(call.arguments[position]);
    const Region region = Region::of(view, parameter.rank, parameter.size, parameter.name, position);
    if ((parameter.flags & KB_VIEW_SMALL) != 0 && volume(region.extents) > INT_MAX) {
      reject(call,
             "'" + std::string(parameter.name) + "' has " + std::to_string(volume(region.extents)) +
                 " elements, but the function keeps extents in 32 bits; use std::int64_t there",
             position);
    }
    Buffer* buffer = placement.keep(*view, region, parameter.name, position);
    if (view->device) placement.require(*view->device, parameter.name, position);

    Operand& operand = call.operands.emplace_back();
    operand.position = position;
    operand.shape = region.extents;
    operand.region = region;
    operand.on_host = view->device == nullptr;
    operand.buffer = buffer;
    operand.owner = position;
    operand.alignment = parameter.alignment;
    operand.used = (parameter.flags & (KB_VIEW_SHAPE_ONLY | kReducer)) == 0 && !region.empty();
    operand.written = (parameter.flags & KB_VIEW_WRITTEN) != 0;
    operand.needs_dense = (parameter.flags & KB_VIEW_DENSE) != 0;
  }
  for (const Operand& operand : call.operands) {
    if (!call.has(operand, kReducer)) continue;
    call.results.push_back(&operand);
    if (operand.shape[2] != 1) {
      reject(call, name(call, operand) + " has " + std::to_string(operand.shape[2]) + " elements, but a result takes 1",
             operand.position);
    }
  }
}

void run_prologue(Call& call) {
  const kb_kernel& kernel = *call.kernel;
  if (!kernel.cpu->prologue) return;
  std::int64_t range[3] = {};
  kb_fault fault{};
  const int failed = kernel.cpu->prologue(Arguments(call).pointers(), range, &fault);
  throw_if_faulted(fault, kernel);
  if (failed >= 0) {
    const kb_requirement& requirement = kernel.requirements[failed];
    std::string shapes;
    for (const Operand& operand : call.operands) {
      if (call.has(operand, kReducer)) continue;
      shapes += (shapes.empty() ? "; " : ", ") + name(call, operand) + " has shape " + shape(call, operand);
    }
    reject(call, "the call must satisfy " + std::string(requirement.text) + shapes, requirement.parameter);
  }
  call.range = to_extents(range, kernel.rank);
  if (!is_plausible(call.range, 1)) {
    reject(call, "kb::over gives the impossible range " + to_string(call.range, kernel.rank), -1);
  }
}

void check_shapes(Call& call) {
  const Operand* first = nullptr;
  for (const Operand& operand : call.operands) {
    if (!call.has(operand, KB_VIEW_IS_RANGE)) continue;
    if (!first) first = &operand;
    call.range = first->shape;
    if (operand.shape == call.range) continue;
    reject(call,
           name(call, operand) + " has shape " + shape(call, operand) + ", but must match " + name(call, *first) +
               ", which has shape " + shape(call, *first),
           operand.position);
  }
  for (const Operand& operand : call.operands) {
    if (!call.has(operand, KB_VIEW_COVERS_RANGE) || covers(operand.shape, call.range)) continue;
    reject(call,
           name(call, operand) + " has shape " + shape(call, operand) + ", but must cover the range " +
               to_string(call.range, call.kernel->rank),
           operand.position);
  }
}

// Sets the range, which for anything but an index kernel says only whether there is something to run.
void find_range(Call& call) {
  const int last = call.kernel->parameter_count;
  if (call.is_index_kernel()) {
    run_prologue(call);
    return check_shapes(call);
  }
  call.range = {1, 1, 1};
  if (call.kernel->kind == KB_KIND_BLOCKS) {
    const auto* config = static_cast<const kb_launch_config*>(call.arguments[last]);
    if (!config) reject(call, "the launch configuration is null", last);
    if (const std::string why = why_impossible(*config); !why.empty()) reject(call, why, last);
    if (block_count(*config) == 0) call.range = {};
  } else if ((call.kernel->flags & KB_KERNEL_RETURNS) != 0 && !call.arguments[last]) {
    reject(call, "the pointer to the result is null", last);
  }
}

void choose_paths(Call& call) {
  const bool fast = settings().fast_paths && !call.debug;
  for (Operand& operand : call.operands) {
    operand.windowed = fast && call.is_index_kernel() && !operand.texture && call.has(operand, KB_VIEW_ELEMENTWISE) &&
                       covers(operand.shape, call.range);
    const bool discarded = call.has(operand, KB_VIEW_DISCARDED);
    const bool overwritten = call.has(operand, KB_VIEW_OVERWRITTEN) && operand.shape == call.range;
    operand.needs_contents = !(fast && (discarded || overwritten)) && !call.has(operand, kReducer);
    operand.poisoned = discarded && call.debug;
  }
}

bool share_memory(const Call& call, const Operand& a, const Operand& b) {
  if (call.has(a, KB_VIEW_SHAPE_ONLY) || call.has(b, KB_VIEW_SHAPE_ONLY)) return false;
  // Each has a side of its own on the device.
  if (Synced::from(a.buffer) && Synced::from(b.buffer) && a.buffer != b.buffer) return false;
  return a.texture || b.texture ? a.texture == b.texture : overlap(a.region, b.region);
}

// Views that are the same memory become one. Any other overlap with a written view has no defined result.
void merge_aliases(Call& call) {
  for (Operand& later : call.operands) {
    for (Operand& earlier : call.operands) {
      if (&earlier == &later) break;
      if (!share_memory(call, earlier, later)) continue;
      if (Synced::from(earlier.buffer) != Synced::from(later.buffer)) {
        reject(
            call,
            name(call, later) + " and " + name(call, earlier) +
                " are a synced array and the memory that it wraps, which may be stale; pass the synced array as both",
            later.position);
      }
      const bool writes = call.has(earlier, KB_VIEW_WRITTEN) || call.has(later, KB_VIEW_WRITTEN);
      const bool elementwise = call.has(earlier, KB_VIEW_ELEMENTWISE) && call.has(later, KB_VIEW_ELEMENTWISE);
      if (elementwise && later.texture) {
        call.aliased |= writes;
      } else if (elementwise && earlier.region == later.region) {
        if (earlier.owner != earlier.position) continue;  // Its owner has taken `later` already.
        later.owner = earlier.position;
        earlier.alignment = std::max(earlier.alignment, later.alignment);
        earlier.written |= later.written;
        earlier.needs_contents = true;
        earlier.poisoned = false;
        call.aliased |= writes;
      } else if (writes) {
        reject(call,
               name(call, later) + " overlaps " + name(call, earlier) + ", and the kernel writes to one of them" +
                   (call.has(earlier, kReducer) || call.has(later, kReducer) ? "; give a result an element of its own"
                    : elementwise ? "; they may be the same view, but not partly so"
                                  : " while it uses other elements than its own; pass separate memory"),
               later.position);
      }
    }
  }
  call.owners.reserve(call.operands.size());
  for (const Operand& operand : call.operands) {
    if (operand.used && operand.owner == operand.position) call.owners.push_back(&operand);
  }
}

// Where the kernel cannot tell, a dense block is one long row: short rows then vectorise and pack too.
void flatten(Call& call) {
  if (call.kernel->rank == 1 || volume(call.range) == 0 || (call.kernel->flags & KB_KERNEL_USES_POSITION) != 0) return;
  for (const Operand& operand : call.operands) {
    if (!call.has(operand, KB_VIEW_ELEMENTWISE)) continue;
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
  merge_aliases(call);
  if (!call.debug) flatten(call);
}

}  // namespace kbrt
