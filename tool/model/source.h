// The user's files, with anchors for what must change when they are copied into generated code.
#pragma once

#include <compare>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace kbt {

// Byte offsets in a file.
struct Span {
  unsigned begin = 0;
  unsigned end = 0;

  auto operator<=>(const Span&) const = default;
};

// A directive that matters, or a stretch of code between directives. Inactive branches have them too.
struct Landmark {
  enum class Kind { code, include, pragma_once, if_, else_, endif };

  Kind kind;
  Span span;          // Whole lines, for a directive.
  bool at_top_level;  // Outside all braces, and between declarations.
};

// The calls that open a kernel, and the text that a function needs to repeat them.
struct Prologue {
  std::string kernel;
  std::vector<std::string> namespaces;  // To reopen, when the kernel is defined outside its own.
  Span template_header;
  Span parameters;
  std::vector<Span> statements;  // The calls and the locals before them.
  std::vector<Span> calls;
};

// kernel<<<configuration>>>
struct Launch {
  unsigned begin;  // Of the kernel's name; that of `open` if a macro holds the brackets alone.
  Span open;
  Span close;
};

// extern __shared__ float name[];
struct SharedArray {
  Span extern_word;
  Span name;
  unsigned end;  // Of the declarator.
};

struct SourceFile {
  std::string path;  // Absolute.
  std::string name;  // For #line: the same in every checkout.
  std::string text;
  std::vector<Landmark> landmarks;
  std::set<std::string> macros;  // That it defines, in any branch.
  std::vector<Span> directives;  // All but the pragmas that belong to a statement.
  std::vector<Launch> launches;
  std::vector<SharedArray> shared_arrays;

  // By the offset of the #include's line: the user's file that it entered, or -1 if a guard kept that out.
  std::map<unsigned, int> includes;
  std::map<unsigned, bool> device_functions;  // Where to annotate; true if it cannot be __host__ as well.
  std::set<unsigned> device_constants;        // Where to annotate.
  std::set<Span> twinned_constants;           // Uses of constants that cannot be annotated.
  std::set<Span> divisors;
  std::set<Span> asserts;              // The macro's name.
  std::set<Span> c_linkages;           // The "C" of definitions.
  std::set<Span> global_declarations;  // They extend a system namespace, so must stay outside ours.
  std::set<unsigned> main_ends;        // In a namespace, main must say what it returns.
  // Where to repeat, by their qualified names, the system's functions that the user's overloads would hide there.
  std::map<unsigned, std::set<std::string>> hidden_functions;
  std::map<unsigned, Prologue> prologues;  // By the end of the kernel.

  std::set<Span> device_code;              // Functions whose asserts are a kernel's.
  std::set<Span> not_for_cpu;              // Declarations that the CPU's text leaves out.
  std::set<unsigned> toolkit_includes;     // The same, by the offset of the #include's line.
  std::set<unsigned> redirected_launches;  // Those that go to the call's stream, by Launch::begin.
  std::map<Span, std::string> wrapped;     // Expressions, and what opens the parentheses around each.
  std::map<Span, std::string> replaced;
};

}  // namespace kbt
