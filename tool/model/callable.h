// A Callable is something that C# can call: a kernel, a host function or a setter. It records what the body was seen
// to do. The functions at the end work out from that which fast paths are open.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.h"
#include "model/type.h"

namespace kbt {

// Why a faster path is closed; empty while it is open.
using Obstacle = std::optional<Note>;

// What a kernel does with one view or texture. Below, `v` is the view and `i` is the kernel's index.
struct ViewUse {
  bool touched = false;  // Some element may be read or written.
  bool written = false;
  bool at_index = false;        // It is subscripted as v[i].
  bool at_coordinates = false;  // It is subscripted as v(i[0], i[1]).
  bool on_every_path = false;   // Every path through the kernel subscripts it in one of those two ways.
  // Bit 3a + b is set if every path subscripts axis a of the view by the index's own axis b, as in m(i, c).
  unsigned followed_axes = 0;
  bool discarded = false;      // kb::discard says that its old contents are not needed.
  bool needs_dense = false;    // Its rows must have no padding, as where its data() is used.
  bool is_small = false;       // It must have fewer than 2^31 elements, as the code may narrow an extent unchecked.
  std::int64_t alignment = 0;  // In bytes: what a cast of its address assumes.
  bool sampled = false;        // A texture is read by coordinates.
  bool fetched = false;        // A texture is read by tex1Dfetch.
  // It is element-wise in the code that we read, though a compiler may read other code. That closes the fast paths,
  // but a caller may still pass one array as two views.
  bool seems_elementwise = false;
  // Why an index may use another element than its own. A view without such a use is "element-wise".
  Obstacle not_elementwise;
  Obstacle needs_upload;  // Why the old contents may matter.

  bool is_elementwise() const { return touched && !not_elementwise; }
  bool is_overwritten() const { return is_elementwise() && written && !needs_upload; }
};

struct Callback;

struct Parameter {
  enum class Form {
    plain,           // A value or a view.
    bins,            // A view that is only added to.
    texture,         // A kb::texture if it is const, else a kb::writeonly_texture.
    texture_object,  // A __global__ kernel's. If it is touched, its rank and type are those of the uses.
    surface_object,
    sum,
    minimum,
    maximum,
    // The `type` of these two is a kb::indexed, whose `scalar` is that of the value.
    arg_minimum,
    arg_maximum,
  };

  Form form = Form::plain;
  std::string name;
  Type type;         // Of the value, the elements or the texels.
  int rank = 0;      // 0 for a value or a reducer.
  int pointers = 0;  // In a hand-written export: 2 for a T**. A reference counts as one.
  bool is_const = false;
  bool is_reference = false;  // Only in a hand-written export, as are `is_text` and `callback`.
  bool is_text = false;       // It points to plain char.
  std::shared_ptr<const Callback> callback;
  std::optional<std::string> default_value;  // A number, "true", "false", "inf", "-inf" or "nan".
  ViewUse use;
  Location location;

  bool is_value() const { return form == Form::plain && rank == 0; }
  bool is_view() const { return form <= Form::bins && rank > 0; }
  bool is_texture() const { return form > Form::bins && !is_reducer(); }
  bool is_reducer() const { return form >= Form::sum; }
  bool is_arg_reducer() const { return form >= Form::arg_minimum; }
  bool is_bins() const { return form == Form::bins; }
};

// The signature of a pointer to a function.
struct Callback {
  std::vector<Parameter> parameters;
  std::vector<Parameter> result;  // None for void.
  bool is_stdcall = false;
};

// As in "sum" or "writeonly_texture". Empty for a value or a plain view.
std::string form_name(const Parameter& parameter);

// One call of kb::require.
struct Requirement {
  std::string text;
  int parameter = -1;  // The position of the first parameter that the condition mentions.

  bool operator==(const Requirement&) const = default;
};

struct Callable {
  enum class Kind {
    index,         // KB_KERNEL
    global,        // __global__. Its pointers are views.
    host,          // KB_EXPORT
    hand_written,  // It keeps its name and its signature.
    setter,        // Of the __constant__ variable `name`, whose value is the one parameter.
  };

  // ---- The declaration
  Kind kind = Kind::index;
  std::string name;
  std::string exported_name;          // What C and C# make their names of.
  std::string scope;                  // As in "::" or "::imaging::".
  std::string template_arguments;     // As in "<float>".
  std::string pointer_type;           // For an overloaded function, the type of its address. Otherwise empty.
  std::vector<Parameter> parameters;  // Without the index.
  std::optional<Parameter> result;
  std::vector<std::int64_t> extents;  // Of a setter's array.
  std::string doc;
  Location location;
  std::string definition;  // The absolute path and offset of its text, by which two sources' copies are matched.

  // ---- Facts about any kind
  std::vector<Requirement> requirements;
  bool prints = false;
  bool is_from_csharp = false;      // Any two of its views may then be the same memory, as two C# variables may.
  bool may_read_constants = false;  // It may depend on a __constant__ variable that has a setter.
  Obstacle gpu_only;                // Why the CPU cannot run it.
  Obstacle needs_lanes;  // Why the CPU cannot run it where threads are fibers, as with the system's compiler.

  // ---- Facts about an index kernel
  int rank = 1;
  Location body;              // Just inside its opening brace.
  bool has_prologue = false;  // It opens with kb::over or kb::require, which run once on the host.
  bool prologue_is_template = false;
  std::optional<std::string> over;  // The text of kb::over's arguments.
  bool uses_position = false;       // It uses its index for more than to subscript element-wise views.
  Obstacle has_loop;
  Obstacle may_use_local_array;  // Under `omp simd`, neighbouring indices could share such an array.

  // ---- Facts about a host function or a hand-written export
  bool is_serial = false;    // Only one call may run at a time.
  bool is_stateful = false;  // It keeps host variables between calls.
  bool uses_default_stream = false;

  // ---- Facts about a hand-written export
  bool shares_state = false;  // A KB_EXPORT function may use its variables too.
  bool is_stdcall = false;
  bool follows_device = false;  // It runs on the library's device.
  bool is_amp = false;          // It may run kernels of C++ AMP.

  // As in "::imaging::blur<float>".
  std::string cpp_name() const { return scope + name + template_arguments; }
  // The same for messages, without the first "::".
  std::string display_name() const { return cpp_name().substr(2); }
  bool has_reducers() const;
  bool has_bins() const;
};

// Adds what another reading of the same kernel, under other macros, saw.
void merge_facts(Callable& callable, const Callable& other);
// Whether a caller may pass one array as two views of a kernel that is in doubt.
enum class InPlace { refused, as_read };
// Closes every fast path, for a body that the compilers may read differently than we did.
void assume_the_worst(Callable& callable, const Note& why, InPlace in_place);

// What the runtime asks of a view's shape: nothing, that it equals the kernel's range, or that it is no smaller.
enum class ShapeRule { none, is_range, covers_range };
// Returns a rule for each parameter.
std::vector<ShapeRule> shape_rules(const Callable& callable);

// How a GPU thread runs several adjacent indices with 16-byte accesses.
struct Packing {
  int indices = 0;          // That each thread runs.
  std::uint64_t loads = 0;  // Bit k is for parameter k.
  std::uint64_t stores = 0;
  Obstacle obstacle;
};
Packing packing(const Callable& callable);

// How a GPU thread of a stencil runs several rows, so that it loads their common neighbours once. `indices` is 0 if it
// cannot.
Packing stacking(const Callable& callable);

// These two serve only the system's compiler, which vectorises a loop over indices if `omp simd` tells it that it may.
// The built-in compiler needs neither.

// Why that loop must not have the pragma.
Obstacle omp_simd_obstacle(const Callable& callable);
// Whether a valid call can pass one written view twice. Such a call needs a copy of the loop without the pragma.
bool may_alias(const Callable& callable);

}  // namespace kbt
