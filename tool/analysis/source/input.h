// Runs Clang on a source, and opens the result as a Unit. Every phase of the analysis starts here.
#pragma once

#include "analysis/source/clang_messages.h"
#include "analysis/source/survey.h"
#include "parse/parse.h"

namespace kbt {

// What a source holds. It decides how the source is parsed, and how many times.
struct Contents {
  bool is_cuda = false;        // It has __global__ kernels, or launches some.
  bool has_host_code = false;  // It may have more than index kernels.
  bool is_amp = false;
  bool needs_amp_header = false;      // It uses restrict before it includes <amp.h>, if it ever does.
  bool needs_sized_integers = false;  // It uses __int64 or its like, and does not declare them.
  bool tests_gpu = false;             // The GPU's compiler may see other code than the CPU's.
  bool tests_architecture = false;    // One GPU's compiler may see other code than another's.
  bool has_kernels = false;           // It has kernels of any kind, or KB_EXPORT functions.
  bool is_microsoft = false;          // It compiles only in Visual C++'s dialect.
  bool has_old_cuda = false;          // It uses names that CUDA has dropped.
};

// A source, with all that is the same in each of its parses.
struct Input {
  const Invocation& invocation;
  const Selection& selection;
  std::string path;
  std::string root;  // The folder that #line names are relative to.
  RepairedFiles mended = {};
  std::vector<std::string> joined = {};  // The other sources that are compiled with it.
  Contents contents = {};
};

// One run of Clang. All of it lives only as long as the call that receives it.
struct Reading {
  const Unit& unit;
  const Parsed& parsed;
  const std::vector<Survey>& surveys;  // One for each of the source's files.
  ClangMessages& messages;
};

// What Clang is to see in one run.
struct ParseSetup {
  Contents contents;
  RepairedFiles repaired = {};
  Side side = Side::both;
  unsigned architecture = 0;  // The __CUDA_ARCH__ of Side::gpu.
  std::string ending = {};    // Text to append to the source.
  Links links = {};
};

// Calls `use` unless an error ends the parse, and then reports the messages that it has left. Returns the source as
// `use` filled it in.
Source parse_source(const Input& input, const ParseSetup& setup, Diagnostics& diagnostics,
                    llvm::function_ref<void(const Reading&)> use);

// Like parse_source, but reads it as C, and reports nothing.
void parse_as_c(const Input& input, llvm::function_ref<void(const Reading&)> use);

// Runs only the preprocessor, as the host compiler or as nvcc would. Errors are left for the parse to find.
void preprocess_source(const Input& input, Side side, llvm::function_ref<void(const Reading&)> use);
// Runs only the preprocessor, with the macros that parse_source would see.
void preprocess_source(const Input& input, const ParseSetup& setup, llvm::function_ref<void(const Reading&)> use);

}  // namespace kbt
