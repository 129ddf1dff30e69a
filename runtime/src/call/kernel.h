// A kernel as the runtime sees it. The tables of abi.h are decoded into this, and read nowhere else.
#pragma once

#include <kernelbind/abi.h>

#include <optional>
#include <variant>
#include <vector>

#include "memory/texture.h"
#include "queue/device.h"

namespace kbrt {

// What the kernel does with a parameter's elements. The KB_VIEW_ flags of the same names say more.
struct ElementUse {
  bool is_written;
  bool is_elementwise;
  bool allows_in_place;  // Either KB_VIEW_IN_PLACE or KB_VIEW_ELEMENTWISE.
  bool is_overwritten;
  bool is_discarded;
  bool is_shape_only;
  bool is_range;
  bool covers_range;
  unsigned followed_axes;  // Bit 3a + b is KB_VIEW_FOLLOWS(a, b).
};

struct Parameter {
  struct Value {};
  struct View {
    int alignment;
    bool needs_dense_rows;
    bool has_int_extents;
    std::optional<NumberKind> bins;  // The kind of its elements, if the kernel takes it as bins.
  };
  // Its argument is a view of one element, which receives the result.
  struct Reducer {
    enum class Operation { sum, minimum, maximum };

    Operation operation;
    NumberKind number;
    int number_size;
    bool is_indexed;  // The number is followed by an index.
    int words;        // One for each of a vector's components, or for the number and the index.
  };

  template <class Role>
  const Role* as() const {
    return std::get_if<Role>(&role);
  }
  bool is_value() const { return as<Value>() != nullptr; }
  bool is_bins() const { return as<View>() && as<View>()->bins; }
  bool is_reducer() const { return as<Reducer>() != nullptr; }

  const char* name;
  int position;
  int rank;
  int size;  // Of the value, or of an element.
  ElementUse use;
  std::variant<Value, View, Reducer, TextureDemand> role;
};

struct Kernel {
  enum class Kind { index, global, host_function, hand_written, setter };

  int parameter_count() const { return static_cast<int>(parameters.size()); }

  const kb_kernel& table;  // For the entry points, which each back end finds there.
  const char* name;
  Kind kind;
  int rank;
  std::pmr::vector<Parameter> parameters;  // Empty for a hand-written export.
  std::size_t operand_count;               // The parameters that are not values.
  bool has_bins;
  kb_prologue prologue;  // May be null.
  const kb_requirement* requirements;
  const char* why_gpu_only;  // Null if the CPU can run it.

  // The KB_KERNEL_ flags say more.
  bool has_loops;
  bool uses_position;
  bool prints;
  bool is_from_csharp;
  bool returns_value;
  bool is_serial;
  bool uses_legacy_stream;
  bool is_stateful;
  bool follows_library_device;
  bool may_read_constants;

  // Where each device's back end keeps what it has loaded or measured.
  DeviceSlots& device_slots;
};

// Whether a call of the kernel must have the library's latest constants.
inline bool reads_constants(const kb_library& library, const Kernel& kernel) {
  return library.constant_count > 0 && kernel.may_read_constants;
}

// Throws unless this runtime can serve the library.
void check_abi_version(const kb_library& library);

// Returns the kernel that a table describes. C++ AMP describes each launch as a host function, in a table on its stack,
// so a host function is decoded anew, into `storage`. Check the ABI version first.
const Kernel& decode(const kb_kernel& table, std::optional<Kernel>& storage, std::pmr::memory_resource* memory);

}  // namespace kbrt
