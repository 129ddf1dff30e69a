// What the condition of an #if, #ifdef or #elif depends on.
#pragma once

#include "analysis/source/clang.h"
#include "model/span.h"

namespace kbt {

// A token of a file as it is written, with no macro expanded.
struct RawToken {
  clang::tok::TokenKind kind;
  llvm::StringRef text;
  Span span;
};

struct Condition {
  bool has_macros = false;           // False for `#if 0`, which no build can change.
  bool is_uncertain = false;         // It depends on the compiler, the platform or the kind of build.
  bool may_differ_for_nvcc = false;  // nvcc may resolve it in another way than we do, for the same platform.
  bool tests_nvcc = false;
  bool tests_device = false;
  bool tests_architecture = false;
  bool needs_newer_gpu = false;

  // Adds the condition of a later branch of the same group.
  Condition& operator|=(const Condition& other);
};

// `words` follow the directive's name.
Condition read_condition(llvm::ArrayRef<RawToken> words);

// Whether nvcc defines the macro and a host compiler does not.
bool is_gpu_macro(llvm::StringRef name);

}  // namespace kbt
