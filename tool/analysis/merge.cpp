#include "analysis/merge.h"

#include "analysis/source/files.h"

namespace kbt {
namespace {

// All that C# and the runtime's checks are made from.
std::string signature(const Callable& callable) {
  std::string text = callable.cpp_name() + std::to_string(callable.rank) + callable.over.value_or("");
  for (const Parameter& parameter : callable.parameters) {
    text +=
        fmt::format(";{} {} {} {}", form_name(parameter), identity(parameter.type), parameter.rank, parameter.is_const);
  }
  if (callable.result) text += ";" + identity(callable.result->type);
  if (callable.kind != Callable::Kind::index) return text;
  for (const Requirement& requirement : callable.requirements) text += ";" + requirement.text;
  return text;
}

void merge_exports(Source& source, const Source& other, Diagnostics& diagnostics) {
  const auto differs = [&](const Location& at, const std::string& name) {
    diagnostics.error(Code::inconsistent_declaration, at,
                      fmt::format("'{}' is not declared alike for the CPU and the GPU; keep tests of __CUDA_ARCH__ and "
                                  "__CUDACC__ inside function bodies, after any opening calls",
                                  name));
  };
  for (std::size_t k = 0; k < std::max(source.callables.size(), other.callables.size()); ++k) {
    const Callable& callable = k < source.callables.size() ? source.callables[k] : other.callables[k];
    if (k >= source.callables.size() || k >= other.callables.size() ||
        signature(callable) != signature(other.callables[k]))
      return differs(callable.location, callable.name);
    merge_facts(source.callables[k], other.callables[k]);
  }
  for (const auto& [ours, theirs] : llvm::zip(source.definitions, other.definitions)) {
    if (identity(ours) != identity(theirs)) return differs(ours.location, ours.name);
    if (ours.initial_value != theirs.initial_value) ours.initial_value.reset();
  }
  for (const Constant& ours : source.constants.values) {
    const auto theirs = std::ranges::find(other.constants.values, ours.cpp, &Constant::cpp);
    if (theirs != other.constants.values.end() && theirs->identity() != ours.identity())
      differs(ours.declaration.location, ours.cpp);
  }
  for (const Definition& ours : source.constants.types) {
    const auto is_unlike = [&](const Definition& theirs) {
      return theirs.type.cpp == ours.type.cpp && identity(theirs) != identity(ours);
    };
    if (llvm::any_of(other.constants.types, is_unlike)) differs(ours.location, ours.name);
  }
}

void merge_files(Source& source, const Source& other, Diagnostics& diagnostics) {
  // The position in `source` of each of the other's files.
  std::vector<int> positions;
  for (const SourceFile& file : other.files) {
    const auto known = std::ranges::find(source.files, file.path, &SourceFile::path);
    positions.push_back(static_cast<int>(known - source.files.begin()));
    if (known == source.files.end()) source.files.emplace_back(file).includes.clear();
  }
  for (const auto& [file, position] : llvm::zip(other.files, positions)) {
    SourceFile& merged = source.files[position];
    merged.edits.insert(file.edits.begin(), file.edits.end());
    for (const auto& [line, entered] : file.includes) {
      if (!record_include(merged, line, entered < 0 ? entered : positions[entered]))
        diagnostics.error(Code::inconsistent_declaration, merged.locate(line), kAmbiguousInclude);
    }
  }
}

}  // namespace

void merge(Source& source, const Source& other, Diagnostics& diagnostics) {
  merge_exports(source, other, diagnostics);
  merge_files(source, other, diagnostics);
  for (const auto& [key, symbol] : other.symbols.undefined)
    source.symbols.undefined.try_emplace(key, symbol).first->second.is_device |= symbol.is_device;
  source.uses_halves |= other.uses_halves;
  source.tests_ndebug |= other.tests_ndebug;
}

}  // namespace kbt
