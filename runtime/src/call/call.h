// A kernel call that has passed its checks, with what may be done to speed it up.
#pragma once

#include <array>
#include <vector>

#include "call/kernel.h"
#include "memory/region.h"

namespace kbrt {

// The argument of a view, a reducer or a texture. Of several that are the same memory, the first is their *owner*.
struct Operand {
  const Parameter* parameter;
  Extents shape;  // What the kernel sees. `region` differs when the call has been flattened to one row.
  Region region;
  bool on_host;
  Buffer* buffer;    // The buffer that holds it, or null.
  Texture* texture;  // Null unless it is a texture, whose region has only the shape.
  int owner;         // The position of the first operand that is the same memory. Back ends place only the owners.

  // For an owner, these cover the operands that are the same memory too.
  int alignment;
  bool used;            // It is a view, and some element may be touched.
  bool needs_contents;  // Its old contents must reach the kernel.
  bool written;
  bool poisoned;       // A debug build's discarded view.
  bool follows_range;  // Each index uses only its own element, which is there.
  bool windowed;       // A box of indices touches the same box of elements, and no other.
  bool needs_dense;    // The kernel uses data().

  int position() const { return parameter->position; }
  const ElementUse& use() const { return parameter->use; }
  bool is_result() const { return parameter->is_reducer(); }
  bool is_bins() const { return parameter->is_bins(); }
  // Whether the kernel cannot work on `region` as it lies.
  bool needs_repacking() const { return !region.is_aligned(alignment) || (needs_dense && !region.is_dense()); }
};

struct Call {
  Call(const kb_library& library, const Kernel& kernel, const void* const* arguments, std::pmr::memory_resource* memory)
      : library(&library),
        kernel(&kernel),
        arguments(arguments),
        debug(library.debug != 0),
        operands(memory),
        owners(memory),
        results(memory),
        buffers(memory) {}

  const kb_library* library;
  const Kernel* kernel;
  const void* const* arguments;  // As kb_run got them. After the checks, only the values are read here.
  bool debug;
  Extents range{};
  std::pmr::vector<Operand> operands;
  std::pmr::vector<const Operand*> owners;   // The owners that are used and not empty.
  std::pmr::vector<const Operand*> results;  // Where the reducers' values go.
  bool aliased = false;                      // A written view is passed twice.
  Buffers buffers;

  // Only for a __global__ kernel.
  const kb_launch_config& config() const {
    return *static_cast<const kb_launch_config*>(arguments[kernel->parameter_count()]);
  }

  bool is_index_kernel() const { return kernel->kind == Kernel::Kind::index; }
  bool is_global_kernel() const { return kernel->kind == Kernel::Kind::global; }
  bool has_loops() const { return kernel->has_loops; }
};

// A call that outlives the caller's arguments. It never returns a value.
class KeptCall {
 public:
  explicit KeptCall(const Call& original);
  KeptCall(const KeptCall&) = delete;
  KeptCall& operator=(const KeptCall&) = delete;

  const Call& call() const { return call_; }

 private:
  // Most calls fit here, which saves a queued call half of its allocations.
  std::array<std::byte, 640> room_;
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::optional<Kernel> host_function_;  // A copy, as the original is on the caller's stack.
  Call call_;
};

// What a debug build fills discarded views with: NaN, -1, or a very large number.
constexpr unsigned char kPoison = 0xFF;

// The arguments of a launch. Views start out where the caller has them.
class Arguments {
 public:
  explicit Arguments(const Call& call);
  Arguments(const Arguments& other);
  Arguments& operator=(const Arguments&) = delete;

  // Points the owner, and the operands that are the same memory, at a copy, whose first element is the one at `origin`.
  void move(const Operand& owner, const Region& copy, const Extents& origin = {});
  // Says where a reducer's value goes, and which copies of bins the kernel has. abi.h describes the fields. Bins must
  // not be moved afterwards.
  void direct_result(const Operand& result, void* target, bool is_wide, std::uint64_t* partials = nullptr,
                     std::uint32_t* arrivals = nullptr);
  void direct_bins(const Operand& bins, void* thread_copy, std::int32_t block_offset, std::int32_t block_copies);
  // Where the operand's elements in `box` now lie.
  Region window(const Operand& operand, const Box& box) const;

  const void* const* pointers() const { return pointers_ + 1; }
  // Returns the pointers with `first` in front, as an index kernel's GPU entry takes them.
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
void throw_if_faulted(const kb_fault& fault, const Kernel& kernel);

}  // namespace kbrt
