// A kernel call that has passed its checks, with what may be done to speed it up.
#pragma once

#include <kernelbind/abi.h>

#include <vector>

#include "memory/region.h"
#include "queue/device.h"

namespace kbrt {

struct Operand {
  int position;   // Among the kernel's parameters.
  Extents shape;  // What the kernel sees. `region` differs when the call has been flattened to one row.
  Region region;
  bool on_host;
  Buffer* buffer;    // That holds it, or null.
  Texture* texture;  // If it is one. Its region then has only the shape.
  int owner;         // The first operand that is the same memory. Back ends place owners; the rest follow.

  // For an owner, these cover its followers too.
  int alignment;
  bool used;            // It is a view, and some element may be touched.
  bool needs_contents;  // Its old contents must reach the kernel.
  bool written;
  bool poisoned;     // A debug build's discarded view.
  bool windowed;     // A box of indices touches the same box of elements, and no other.
  bool needs_dense;  // The kernel uses data().

  // Whether the kernel cannot work on `region` as it lies.
  bool needs_repacking() const { return !region.is_aligned(alignment) || (needs_dense && !region.is_dense()); }
};

struct Call {
  const kb_library* library;
  const kb_kernel* kernel;
  const void* const* arguments;
  bool debug;
  Extents range;
  std::pmr::vector<Operand> operands;
  std::pmr::vector<const Operand*> owners;   // Those that are used and not empty.
  std::pmr::vector<const Operand*> results;  // Where the reducers' values go.
  bool aliased;                              // A written view is passed twice.
  Buffers buffers;

  const kb_parameter& parameter(const Operand& operand) const { return kernel->parameters[operand.position]; }
  bool has(const Operand& operand, std::uint32_t flags) const { return (parameter(operand).flags & flags) != 0; }
  // Of a __global__ kernel.
  const kb_launch_config& config() const {
    return *static_cast<const kb_launch_config*>(arguments[kernel->parameter_count]);
  }

  bool is_index_kernel() const { return kernel->kind == KB_KIND_INDEX; }
  bool has_loops() const { return (kernel->flags & KB_KERNEL_HAS_LOOPS) != 0; }
};

constexpr std::uint32_t kReducer = KB_REDUCER_SUM | KB_REDUCER_MINIMUM | KB_REDUCER_MAXIMUM;

// A kernel's call that outlives the caller's arguments.
class KeptCall {
 public:
  explicit KeptCall(const Call& original);
  KeptCall(const KeptCall&) = delete;
  KeptCall& operator=(const KeptCall&) = delete;

  const Call& call() const { return call_; }

 private:
  Call call_;
  std::vector<std::vector<std::byte>> values_;
  std::vector<const void*> arguments_;
};

// What a debug build fills discarded views with: NaN, -1, or a very large number.
constexpr unsigned char kPoison = 0xFF;

// The arguments of a launch. Views start out where the caller has them.
class Arguments {
 public:
  explicit Arguments(const Call& call);
  Arguments(const Arguments& other);
  Arguments& operator=(const Arguments&) = delete;

  // Points the owner and its followers at a copy, whose first element is the one at `origin`.
  void move(const Operand& owner, const Region& copy, const Extents& origin = {});
  // Says where a reducer's value goes.
  void aim(const Operand& result, const kb_result_operand& target);
  // Where the operand's elements in `box` now lie.
  Region window(const Operand& operand, const Box& box) const;

  const void* const* pointers() const { return pointers_ + 1; }
  // The same, after one more.
  const void** after(const void* first) {
    pointers_[0] = first;
    return pointers_;
  }

 private:
  const Call& call_;
  kb_operand views_[KB_MAX_PARAMETERS];
  const void* pointers_[KB_MAX_PARAMETERS + 2];
};

// Throws if a debug check failed.
void throw_if_faulted(const kb_fault& fault, const kb_kernel& kernel);

}  // namespace kbrt
