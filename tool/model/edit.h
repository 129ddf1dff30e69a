// The places in the user's text that must change when it is copied into generated code. Each kind states a fact that
// analysis found there, and says what its span covers. Only tool/rewrite knows what text a fact calls for.
#pragma once

#include <set>
#include <string>
#include <variant>
#include <vector>

#include "model/span.h"

namespace kbt {
namespace edit {

// A kind that needs nothing but its span. `Name` only tells such kinds apart.
template <class Name>
struct Plain {
  auto operator<=>(const Plain&) const = default;
};

// ---- CUDA's own syntax

// kernel<<<configuration>>>, from the kernel's name on.
struct Launch {
  Span open;
  Span close;

  auto operator<=>(const Launch&) const = default;
};

// The start of a launch that goes to the stream of the call from C#.
using RedirectedLaunch = Plain<struct RedirectedLaunchName>;

// The name in `extern __shared__ float name[];`.
struct DynamicSharedArray {
  Span extern_word;
  unsigned declarator_end;

  auto operator<=>(const DynamicSharedArray&) const = default;
};

// The zero or NULL that a launch passes for a pointer.
using NullArgument = Plain<struct NullArgumentName>;

// Just inside the brace of a function that seems to count on its warp's lock step.
struct NeedsLockStep {
  std::string why;  // With its file and line.

  auto operator<=>(const NeedsLockStep&) const = default;
};

// ---- What the CPU's text leaves out

// A declaration that the CPU's compiler cannot take, or that no export there needs.
using NotForCpu = Plain<struct NotForCpuName>;
// The start of the line that includes a header of the CUDA toolkit.
using ToolkitInclude = Plain<struct ToolkitIncludeName>;

// ---- What the GPU's compiler must be told

// Where the specifiers go of a function that both host code and kernels may call.
using HostAndDeviceFunction = Plain<struct HostAndDeviceFunctionName>;
// Where the specifiers go of a function that only kernels can call. This kind wins where a function has both.
using DeviceFunction = Plain<struct DeviceFunctionName>;
// Where the specifiers go of a global constant that kernels read.
using DeviceConstant = Plain<struct DeviceConstantName>;
// A kernel's use of a constant that cannot be marked for the device, and so needs a copy there.
using CopiedConstant = Plain<struct CopiedConstantName>;

// ---- Checks

// The condition of a kb::require in host code.
struct RequiredCondition {
  std::string text;
  std::string parameter;  // The export's parameter to blame, or empty.

  auto operator<=>(const RequiredCondition&) const = default;
};

// A value that host code worked out from an extent, and converts to a narrower integer.
struct NarrowedExtent {
  std::string type;

  auto operator<=>(const NarrowedExtent&) const = default;
};

// An integer divisor in a kernel that may be zero.
using Divisor = Plain<struct DivisorName>;
// The word `assert` in host code.
using HostAssertion = Plain<struct HostAssertionName>;
// The word `assert` in code that kernels run. This kind wins where the word has both.
using KernelAssertion = Plain<struct KernelAssertionName>;
// The name of a function that ends the process, such as `std::exit`, in a call below an export.
using ProcessExit = Plain<struct ProcessExitName>;

// ---- kb::over, kb::require and kb::discard at the top of an index kernel

// A call of one of the three.
using OpeningCall = Plain<struct OpeningCallName>;

// The end of a kernel whose opening calls run before the launch, with the text that a function needs to repeat them.
struct Prologue {
  std::string kernel;
  std::vector<std::string> namespaces;  // To reopen, when the kernel is defined outside its own.
  Span template_header;
  Span parameters;
  std::vector<Span> statements;  // The calls and the locals before them.

  auto operator<=>(const Prologue&) const = default;
};

// ---- Keeping the code's meaning inside the namespace that generated code puts around it

// The "C" of an `extern "C"` that holds a definition.
using CLinkage = Plain<struct CLinkageName>;
// The start of a library's declaration inside such an `extern "C"`, which must keep its C name.
using KeptCLinkage = Plain<struct KeptCLinkageName>;
// Where the specifiers go of a device function or variable that the linker must not merge with another source's.
using PrivateCopy = Plain<struct PrivateCopyName>;
// A declaration that extends a system namespace, and so must stay outside.
using GlobalDeclaration = Plain<struct GlobalDeclarationName>;
// The closing brace of main, which needs a return statement once it is in a namespace.
using EndOfMain = Plain<struct EndOfMainName>;

// A place from which the system's overloads of a function must be visible, though the user's would now hide them.
struct HiddenFunction {
  std::string qualified_name;
  bool is_nested;  // The place is inside a function or one of the user's namespaces.

  auto operator<=>(const HiddenFunction&) const = default;
};

// The place after the `::` of `::name`, where the user's own function replaces one of CUDA's with that name.
using OwnGlobalName = Plain<struct OwnGlobalNameName>;

// ---- C++ AMP

// The start of a private or protected member that nvcc must be able to name.
using NeededPublic = Plain<struct NeededPublicName>;

// The name of a short vector's swizzle, such as the `zyx` of `v.zyx`.
struct Swizzle {
  std::vector<int> components;
  bool is_assigned;

  auto operator<=>(const Swizzle&) const = default;
};

// The brackets of a restrict(amp) lambda that captures by reference. nvcc's device lambdas capture only by value.
struct AmpCaptures {
  bool has_default = false;
  std::vector<Span> initialised;     // The captures such as `n = size / 2`, whose text stays.
  std::set<std::string> copied;      // The other variables that it names and captures by value.
  std::set<std::string> referenced;  // The arrays and textures that it captures by reference.
  unsigned body = 0;                 // Just inside the lambda's brace.

  auto operator<=>(const AmpCaptures&) const = default;
};

}  // namespace edit

struct Edit {
  // Where several kinds wrap one expression, the earliest in this list is outermost.
  using Kind = std::variant<edit::Launch, edit::RedirectedLaunch, edit::DynamicSharedArray, edit::NullArgument,
                            edit::NotForCpu, edit::ToolkitInclude, edit::HostAndDeviceFunction, edit::DeviceFunction,
                            edit::DeviceConstant, edit::OpeningCall, edit::RequiredCondition, edit::NarrowedExtent,
                            edit::Divisor, edit::CopiedConstant, edit::HostAssertion, edit::KernelAssertion,
                            edit::ProcessExit, edit::Prologue, edit::CLinkage, edit::KeptCLinkage, edit::PrivateCopy,
                            edit::GlobalDeclaration, edit::EndOfMain, edit::HiddenFunction, edit::OwnGlobalName,
                            edit::NeededPublic, edit::Swizzle, edit::AmpCaptures, edit::NeedsLockStep>;

  Span span;
  Kind kind;

  auto operator<=>(const Edit&) const = default;
};

// A change that makes a source standard C++, or fit to be joined with others. Unlike an Edit, it is made before the
// source is read, because Clang cannot read the source rightly without it.
struct Repair {
  enum class Kind {
    missing_template,    // The span is where Visual Studio lets the keyword be left out.
    missing_typename,    // The span is where it lets `typename` be left out.
    converted_argument,  // The span is an argument that must have the type `spelling` to choose the right overload.
    template_arguments,  // The span is where `spelling`, as in "<float>", makes a call choose the template.
    inserted_text,       // The span is where `spelling` goes.
    call_by_side,        // The span is a call, with the text `spelling`, that needs another overload on each side.
    new_start,           // The span is where `spelling` goes, after all else that is inserted there.
    replaced,            // The span gives way to `spelling`.
  };

  Span span;
  Kind kind;
  std::string spelling;

  auto operator<=>(const Repair&) const = default;
};

}  // namespace kbt
