// The whole model: what analysis produces and every later phase reads.
#pragma once

#include <string>
#include <vector>

#include "model/kernel.h"
#include "model/source.h"
#include "model/type.h"

namespace kbt {

struct Source {
  std::string stem;
  std::vector<SourceFile> files;     // The source itself, then the user's headers.
  std::vector<int> forced_includes;  // Among the files.
  std::vector<Kernel> kernels;
  std::vector<Definition> definitions;  // That its kernels use; each after those that it contains.
  bool uses_halves = false;
  bool tests_ndebug = false;
};

struct Library {
  std::string name;
  std::string csharp_namespace;
  std::string csharp_class;
  bool is_public = true;
  std::vector<std::string> macros;  // Directives, from -D and -U.
  std::vector<Source> sources;
};

}  // namespace kbt
