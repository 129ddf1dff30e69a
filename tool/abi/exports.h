// The one list of what a library exports. The header, the .def file and the C# all render it.
//
// It points into the Library that it was made from. C# names are not yet escaped: see csharp_escape.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/diagnostic.h"
#include "model/library.h"

namespace kbt {

// One of the user's structs, enums or handles, with its names in C and C#. A library has one Mirror for each type.
struct Mirror {
  const Definition* definition;
  std::string c_name;
  std::string csharp_name;
  // The name of each field or enumerator. A C# name may be that of a member of System.Object.
  std::vector<std::string> c_members;
  std::vector<std::string> csharp_members;
  std::string default_name = {};  // Of the C# property that has Definition::initial_value. Empty if there is none.
  bool is_generated = true;       // In C#. Not if it is mapped, or is only a part of types that are.
};

// A type for which C# has the user's own, by --map-type.
struct MappedType {
  Type type;
  std::string cpp;     // The name on the command line.
  std::string csharp;  // The full name, as the user wrote it.
};

// A constant, as a member of the C# class.
struct ConstantMember {
  const Constant* constant;
  std::string name;
};

// A parameter of an exported C function.
struct Slot {
  enum class Kind {
    stream,    // kb_stream*
    value,     // A scalar or an enum. A bool is a byte, and a half is a 16-bit integer.
    address,   // A pointer to a struct or a vector.
    elements,  // A pointer to the first element of a dense host array.
    extent,    // An int64_t. One for each axis follows `elements`, the slowest first.
    view,      // const kb_view*
    texture,   // kb_texture*
    reduced,   // A pointer to where a reducer's value goes.
    config,    // const kb_launch_config*
    result,    // A pointer to where a host function's result goes.
    raw,       // A hand-written export's parameter, as the user declared it.
  };

  Kind kind;
  int parameter;  // The position in Callable::parameters; -1 for the stream, the configuration and the result.
  std::string name;
};

// An exported C function. It returns a kb_status, unless it is hand-written.
struct Function {
  std::string symbol;
  std::vector<Slot> slots;
};

// A kernel or another export, with all its names in C and C#.
struct Export {
  const Callable* callable;
  const Source* source;  // The first source that defines or includes it.
  std::string name;      // Callable::exported_name, plus "_constant" if a setter would clash with a kernel.
  std::string id;        // Names its tables and entries in generated C++.
  Function on_host;      // LIB_name
  Function on_stream;    // LIB_name_on, which takes views and a stream. A hand-written export has none.
  std::string method;
  std::string into_method;                     // The method that leaves results in views. Empty without reducers.
  std::vector<std::string> csharp_parameters;  // The C# name of each of Callable::parameters.
  std::string csharp_stream;
  std::string csharp_config;

  bool is(Callable::Kind kind) const { return callable->kind == kind; }
};

// All that a library shows to C and C#.
struct Interface {
  std::vector<Mirror> mirrors;                   // Each type comes after the types that it contains.
  std::map<std::string, std::size_t> mirror_of;  // Positions in `mirrors`, by Type::cpp.
  std::map<std::string, Type> vectors;           // The CUDA vectors in use, by their names in C.
  std::map<std::string, MappedType> mapped;      // By the identity of the type.
  std::vector<ConstantMember> constants;
  std::vector<Export> exports;
  std::map<const Callable*, std::size_t> export_of;  // Positions in `exports`. Copies of a header's kernel share one.
  std::string library_symbol;                        // const kb_library* LIB_kb_library(void)
  std::string checksum_macro;
  std::uint64_t checksum = 0;  // Of all signatures and layouts, to catch bindings that do not match their library.

  const Export& exported(const Callable& callable) const { return exports[export_of.at(&callable)]; }
  const Mirror& mirror(const Type& type) const { return mirrors[mirror_of.at(type.cpp)]; }
  // Null if the type is not mapped.
  const MappedType* mapping(const Type& type) const {
    const auto found = mapped.find(identity(type));
    return found == mapped.end() ? nullptr : &found->second;
  }
};

// Names everything that the library exports, and reports names that collide or cannot be used. No method is named
// Device, Native or like its class, and no type like the class. A name that the C# emitter adds must avoid the names
// chosen here.
Interface make_interface(const Library& library, Diagnostics& diagnostics);

}  // namespace kbt
