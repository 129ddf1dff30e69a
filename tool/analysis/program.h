// What the importers of one reading share.
#pragma once

#include <vector>

#include "analysis/device/reach.h"
#include "analysis/recovery/declarations.h"
#include "analysis/signature/types.h"
#include "analysis/source/survey.h"

namespace kbt {

// The alignment, in bytes, that we assume for a pointer if the code that uses it did not parse.
constexpr std::int64_t kWidestLoad = 16;

// An export, and the declaration that it came from.
struct Imported {
  Callable callable;
  const clang::NamedDecl* decl;
};

struct Program {
  const Unit& unit;
  const std::vector<Survey>& surveys;  // One for each of the source's files.
  const Selection& selection;
  Declarations* declarations;  // Null for a source that has only index kernels.
  TypeImporter types{unit};
  Reach index_code{unit, KernelKind::index};
  Reach cuda_code{unit, KernelKind::cuda};
  std::vector<Imported> exports = {};
  // What runs without being exported: what other sources need, and DllMain.
  std::vector<Declaration*> entry_points = {};
  std::vector<const clang::FunctionDecl*> called_from_outside = {};  // The functions among the entry points.
  const clang::FunctionDecl* dll_main = nullptr;

  const Survey& survey(const SourceFile& file) const { return surveys[&file - unit.source.files.data()]; }
};

}  // namespace kbt
