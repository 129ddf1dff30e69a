// From a source file to its part of the model.
//
//   analyze      parses, once more for each set of GPU branches, and merges what each reading saw
//     files      the user's files and their directives                      landmarks
//     scope      what would change when their code is put in a namespace
//     kernels    finds the kernels, and imports each signature              types, spelling
//       prologue kb::over, kb::require and kb::discard
//       reach    what a kernel calls and reads, and whether a GPU can       body, callee, annotations
//       access   how it uses each view                                      roles
#pragma once

#include <string>

#include "model/diagnostic.h"
#include "model/library.h"
#include "parse/invocation.h"

namespace kbt {

// `root` is the folder that #line names are relative to. The result is incomplete after an error.
Source analyze(const Invocation& invocation, const std::string& path, const std::string& root,
               Diagnostics& diagnostics);

}  // namespace kbt
