// From a source file to its part of the model.
//
//   analyze          parses, once more for each set of GPU branches, and merges what each reading saw
//     files          the user's files and their directives                     landmarks
//     scope          what would change when their code is put in a namespace
//     kernels        finds the index kernels, and imports each signature       signature, parameters, types, spelling
//       prologue     kb::over, kb::require and kb::discard
//       reach        what a kernel calls and reads, and whether a GPU can      body, offences, annotations
//       access       how it uses each view                                     roles, findings
//   and, for a source with more than index kernels:
//     pieces         its declarations, and which needs which                   uses
//     clang_messages which errors only mean that the toolkit is needed
//     amp            the device code of C++ AMP                                amp_lambdas
//     bound          __global__ kernels and __constant__ data                  texture_objects, flows, guesses
//     host_functions KB_EXPORT and hand-written exports                        host_code, narrowing, hand_written
//     cpu_text       what the CPU can run                                      lock_step
#pragma once

#include <string>

#include "model/diagnostic.h"
#include "model/library.h"
#include "parse/invocation.h"

namespace kbt {

// `root` is the folder that #line names are relative to. The result is incomplete after an error.
Source analyze(const Invocation& invocation, const Selection& selection, const std::string& path,
               const std::string& root, Diagnostics& diagnostics);

}  // namespace kbt
