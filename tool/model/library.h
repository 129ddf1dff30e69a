// The whole model: what analysis produces and every later phase reads.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/callable.h"
#include "model/constant.h"
#include "model/source.h"
#include "model/symbols.h"
#include "model/type.h"

namespace kbt {

// What the command line asks for, beyond what the sources mark.
struct Selection {
  std::vector<std::string> kernels;  // --bind
  bool all_kernels = false;
  std::vector<std::string> functions;  // --export, and the names in .def files.
  // From a .def file's `alias = function`: the names that a function is exported by, where they are not its own.
  std::multimap<std::string, std::string> aliases;
  bool all_c_functions = false;                     // Nothing else is exported, so each definition with a C name is.
  std::vector<std::string> constants;               // --constant: names, in which * stands for any letters.
  std::map<std::string, std::string> mapped_types;  // --map-type: the C# type for each C++ name, which has no blanks.
};

// A source as the command line or a project names it.
struct SourceSettings {
  std::string path;
  std::string stem = {};                 // Of its generated files.
  std::vector<std::string> macros = {};  // Its own directives, which come before the library's.
  std::vector<std::string> flags = {};   // Its own flags for the parse.
  std::vector<std::string> forced_includes = {};
};

struct Source {
  std::string stem;
  std::vector<SourceFile> files;     // The source itself, then the user's headers.
  std::vector<int> forced_includes;  // Positions in `files`.
  std::vector<Callable> callables;
  std::vector<Definition> definitions;   // The types that its exports use, each after its parts.
  std::set<std::string> gpu_only_types;  // The definitions that the CPU's text lacks, by Type::cpp.
  std::set<std::string> selected;        // The names after --bind and --export that it has.
  Constants constants;
  // What the names after --map-type mean here, where they are typedefs or CUDA's vectors.
  std::multimap<std::string, Type> type_aliases;
  // The functions that it marks for export but does not define, by name. Another source may define them.
  std::map<std::string, Location> promised_exports;
  std::vector<std::string> macros;  // Its own #define and #undef lines.
  Symbols symbols;
  std::size_t group = 0;    // The position of the first source that shares its namespace.
  std::string joined_into;  // The stem of the source whose files hold its code, if that is another.
  int dll_main = -1;        // The position of DllMain in `symbols.nodes`, if it defines one.
  bool has_dll_main_for_cpu = false;
  bool has_c_functions = false;       // It defines functions with C names.
  bool is_microsoft = false;          // It compiles only in Visual C++'s dialect.
  bool has_old_cuda = false;          // It uses names that CUDA has dropped.
  bool has_host_code = false;         // It may have more than index kernels.
  bool is_cuda = false;               // It has __global__ kernels.
  bool is_amp = false;                // It includes <amp.h>.
  bool needs_amp_header = false;      // It uses restrict before that, so generated code includes the header.
  bool needs_sized_integers = false;  // It uses Visual Studio's __int64 or its like.
  bool uses_halves = false;           // It may name a half-precision type, whose header nvcc does not include.
  bool tests_ndebug = false;          // Its directives or its code mention NDEBUG.
};

struct Library {
  std::string name;
  std::string csharp_namespace;
  std::string csharp_class;
  bool is_public = true;
  std::vector<std::string> macros;  // Directives, from -D and -U.
  std::vector<Source> sources;
  std::map<std::string, std::string> mapped_types = {};  // A copy of Selection::mapped_types.
};

}  // namespace kbt
