// kb_run: checks a call, decides what its back end may assume, and hands it over.
#include <kernelbind/abi.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <span>

#include "call.h"
#include "device_choice.h"
#include "error.h"
#include "host_code.h"
#include "library_guard.h"
#include "placement.h"
#include "settings.h"

namespace kbrt {
namespace {

const kb_parameter& parameter(const Call& call, const Operand& operand) {
  return call.kernel->parameters[operand.position];
}

bool has(const Call& call, const Operand& operand, std::uint32_t flag) {
  return (parameter(call, operand).flags & flag) != 0;
}

std::string name(const Call& call, const Operand& operand) {
  return "'" + std::string(parameter(call, operand).name) + "'";
}

std::string shape(const Call& call, const Operand& operand) {
  return to_string(operand.shape, parameter(call, operand).rank);
}

[[noreturn]] void reject(const Call& call, const std::string& why, int argument) {
  throw Error(KB_ERROR_ARGUMENT, std::string(call.kernel->name) + ": " + why, argument);
}

bool covers(const Extents& shape, const Extents& range) {
  return volume(range) == 0 || (shape[0] >= range[0] && shape[1] >= range[1] && shape[2] >= range[2]);
}

void read_arguments(Call& call, Placement& placement) {
  const std::span parameters(call.kernel->parameters, call.kernel->parameter_count);
  call.operands.reserve(std::ranges::count_if(parameters, [](const kb_parameter& each) { return each.rank > 0; }));
  for (int position = 0; position < call.kernel->parameter_count; ++position) {
    const kb_parameter& parameter = call.kernel->parameters[position];
    if (!call.arguments[position]) reject(call, "'" + std::string(parameter.name) + "' is null", position);
    if (parameter.rank == 0) continue;
    const auto* view = static_cast<const kb_view*>(call.arguments[position]);
    const Region region = Region::of(view, parameter.rank, parameter.size, parameter.name, position);
    if ((parameter.flags & KB_VIEW_SMALL) != 0 && volume(region.extents) > INT_MAX) {
      reject(call,
             "'" + std::string(parameter.name) + "' has " + std::to_string(volume(region.extents)) +
                 " elements, but the function keeps extents in 32 bits; use std::int64_t there",
             position);
    }
    placement.keep(*view, region, parameter.name, position);
    if (view->device) placement.require(*view->device, parameter.name, position);

    Operand& operand = call.operands.emplace_back();
    operand.position = position;
    operand.shape = region.extents;
    operand.region = region;
    operand.on_host = view->device == nullptr;
    operand.owner = position;
    operand.alignment = parameter.alignment;
    operand.used = (parameter.flags & KB_VIEW_SHAPE_ONLY) == 0 && !region.empty();
    operand.written = (parameter.flags & KB_VIEW_WRITTEN) != 0;
    operand.needs_dense = (parameter.flags & KB_VIEW_DENSE) != 0;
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
    if (!has(call, operand, KB_VIEW_IS_RANGE)) continue;
    if (!first) first = &operand;
    call.range = first->shape;
    if (operand.shape == call.range) continue;
    reject(call,
           name(call, operand) + " has shape " + shape(call, operand) + ", but must match " + name(call, *first) +
               ", which has shape " + shape(call, *first),
           operand.position);
  }
  for (const Operand& operand : call.operands) {
    if (!has(call, operand, KB_VIEW_COVERS_RANGE) || covers(operand.shape, call.range)) continue;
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
    operand.windowed =
        fast && call.is_index_kernel() && has(call, operand, KB_VIEW_ELEMENTWISE) && covers(operand.shape, call.range);
    const bool discarded = has(call, operand, KB_VIEW_DISCARDED);
    const bool overwritten = has(call, operand, KB_VIEW_OVERWRITTEN) && operand.shape == call.range;
    operand.needs_contents = !(fast && (discarded || overwritten));
    operand.poisoned = discarded && call.debug;
  }
}

// Views that are the same memory become one. Any other overlap with a written view has no defined result.
void merge_aliases(Call& call) {
  for (Operand& later : call.operands) {
    for (Operand& earlier : call.operands) {
      if (&earlier == &later) break;
      if (!earlier.used || !later.used || !overlap(earlier.region, later.region)) continue;
      const bool writes = has(call, earlier, KB_VIEW_WRITTEN) || has(call, later, KB_VIEW_WRITTEN);
      const bool elementwise = has(call, earlier, KB_VIEW_ELEMENTWISE) && has(call, later, KB_VIEW_ELEMENTWISE);
      if (elementwise && earlier.region == later.region) {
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
                   (elementwise ? "; they may be the same view, but not partly so"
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
  if (call.kernel->rank == 1 || (call.kernel->flags & KB_KERNEL_USES_POSITION) != 0) return;
  for (const Operand& operand : call.operands) {
    if (!has(call, operand, KB_VIEW_ELEMENTWISE)) continue;
    if (!operand.windowed || operand.shape != call.range || !operand.region.is_dense()) return;
  }
  call.range = {1, 1, volume(call.range)};
  for (Operand& operand : call.operands) {
    if (operand.windowed)
      operand.region = Region::dense(operand.region.data, call.range, operand.region.element_size());
  }
}

}  // namespace
}  // namespace kbrt

kb_status KB_CALL kb_run(const kb_library* library, const kb_kernel* kernel, kb_stream* stream,
                         const void* const* arguments) {
  using namespace kbrt;
  if (kernel->kind == KB_KIND_HAND_WRITTEN) return run_hand_written(*library, *kernel, arguments);
  return guarded([&] {
    check_abi_version(*library);
    if (kernel->kind == KB_KIND_SETTER) return set_constant(*library, *kernel, stream, arguments[0]);
    // A queued call takes 4 microseconds, of which malloc would be a visible part.
    std::array<std::byte, 2048> stack;
    std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
    Placement placement(stream, &memory);
    Call call{library,
              kernel,
              arguments,
              library->debug != 0,
              {},
              std::pmr::vector<Operand>(&memory),
              std::pmr::vector<const Operand*>(&memory),
              false,
              Buffers(&memory)};
    read_arguments(call, placement);
    find_range(call);
    choose_paths(call);
    merge_aliases(call);
    Device& device = placement.device() ? *placement.device() : *device_choice(*library).device;
    check_can_run(*library, *kernel, device);
    if (volume(call.range) == 0) return;
    if (!call.debug) flatten(call);

    call.buffers = placement.take_buffers();
    const LibraryGuard guard(*library, *kernel, device);
    const BufferLocks locks(call.buffers);
    Stream& queue = placement.stream_on(device);
    queue.run(call);
    if ((kernel->flags & (KB_KERNEL_PRINTS | KB_KERNEL_RETURNS)) != 0) queue.synchronize();
    // .NET's console does not share C's buffer, so the text would come late.
    if ((kernel->flags & KB_KERNEL_PRINTS) != 0) std::fflush(stdout);
  });
}
