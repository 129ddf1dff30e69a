// Something that C# can call: a kernel, a host function or a setter. What its body was seen to do, and what follows.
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

struct ViewUse {
  bool touched = false;
  bool written = false;
  bool at_index = false;        // As v[i].
  bool at_coordinates = false;  // As v(i[0], i[1]).
  bool on_every_path = false;   // In either of those ways.
  // Bit 3a + b is set if every path subscripts axis a of the view by the index's own axis b, as in m(i, c).
  unsigned followed_axes = 0;
  bool discarded = false;
  bool needs_dense = false;
  bool is_small = false;       // Its extents may be narrowed to 32 bits without a check.
  std::int64_t alignment = 0;  // That a cast of its address assumes.
  bool sampled = false;        // A texture, by coordinates.
  bool fetched = false;        // A texture, by tex1Dfetch.
  // It is element-wise in the code that we read, though a compiler may read other code. That closes the fast paths,
  // but a caller may still pass one array as two views.
  bool seems_elementwise = false;
  Obstacle not_elementwise;
  Obstacle needs_upload;

  bool is_elementwise() const { return touched && !not_elementwise; }
  bool is_overwritten() const { return is_elementwise() && written && !needs_upload; }
};

struct Callback;

struct Parameter {
  enum class Form {
    plain,           // A value or a view.
    bins,            // A view that is only added to.
    texture,         // A kb::texture if it is const, else a kb::writeonly_texture.
    texture_object,  // Of a __global__ kernel. Its rank and type are what the kernel asks for, if it is touched.
    surface_object,
    sum,
    minimum,
    maximum,
    // The type of these is a kb::indexed, with its value's `scalar`.
    arg_minimum,
    arg_maximum,
  };

  Form form = Form::plain;
  std::string name;
  Type type;         // Of the value, the elements or the texels.
  int rank = 0;      // 0 for a value or a reducer.
  int pointers = 0;  // In a hand-written export: 2 for a T**. A reference counts as one.
  bool is_const = false;
  bool is_reference = false;  // These three are a hand-written export's too.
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

struct Requirement {
  std::string text;
  int parameter = -1;  // The first that it mentions.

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

  Kind kind = Kind::index;
  std::string name;
  std::string exported_name;       // What C and C# make their names of.
  std::string scope;               // As in "::" or "::imaging::".
  std::string template_arguments;  // As in "<float>".
  std::string pointer_type;        // Picks it among its overloads, where the parameters do not.
  int rank = 1;
  std::vector<Parameter> parameters;  // After the index.
  std::optional<Parameter> result;
  std::vector<std::int64_t> extents;  // Of a setter's array.
  std::string doc;
  Location location;
  std::string definition;  // The absolute path and offset of its text.
  Location body;           // Just inside its brace.

  bool has_prologue = false;
  bool prologue_is_template = false;
  std::optional<std::string> over;  // The text of kb::over's arguments.
  std::vector<Requirement> requirements;

  bool uses_position = false;  // i is more than the subscript of element-wise views.
  bool prints = false;
  bool is_from_csharp = false;      // So any two of its views may be the same memory, as two C# variables may.
  bool may_read_constants = false;  // It may depend on a __constant__ variable that has a setter.
  Obstacle has_loop;
  Obstacle may_use_local_array;  // Something that neighbouring indices would share if they ran as one vector.

  Obstacle gpu_only;
  Obstacle needs_lanes;  // Why it is GPU-only too where the CPU's threads are fibers, as with the system's compiler.
  bool is_serial = false;
  bool is_stateful = false;   // It keeps host variables between calls.
  bool shares_state = false;  // A hand-written export whose variables a KB_EXPORT may use too.
  bool uses_default_stream = false;
  bool is_stdcall = false;
  bool follows_device = false;  // A hand-written export that runs on the library's device.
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

enum class ShapeRule { none, is_range, covers_range };
// One for each parameter.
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

// Whether the system's compiler may run adjacent indices as the lanes of a vector without its own proof.
Obstacle omp_simd_obstacle(const Callable& callable);
// Whether a valid call can pass one written view twice.
bool may_alias(const Callable& callable);

}  // namespace kbt
