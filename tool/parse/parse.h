// Runs Clang on one source, as plain C++.
#pragma once

#include <clang/Basic/FileEntry.h>
#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>
#include <vector>

#include "parse/invocation.h"

namespace clang {
class ASTContext;
class DiagnosticConsumer;
class Preprocessor;
class QualType;
class Sema;
}  // namespace clang

namespace kbt {

// An #include of one of the user's own files.
struct Inclusion {
  clang::SourceLocation hash;
  clang::FileEntryRef file;
  std::string spelling;
  bool beside_includer;  // Not found through -I.
  bool entered;          // False if its guard kept it out.
};

struct Parsed {
  clang::ASTContext& ast;
  clang::Preprocessor& preprocessor;
  clang::Sema& sema;
  std::vector<Inclusion> inclusions;
};

// Instantiates a class template that the source only names. False if the type has no definition.
bool complete_type(clang::Sema& sema, clang::QualType type, clang::SourceLocation where);

// Calls `use` unless there were errors. `defines` are "-D" flags that choose a back end's branches.
void parse(const Invocation& invocation, const std::string& source, const std::vector<std::string>& defines,
           clang::DiagnosticConsumer& diagnostics, llvm::function_ref<void(const Parsed&)> use);

}  // namespace kbt
