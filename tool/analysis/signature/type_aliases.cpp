#include "analysis/signature/type_aliases.h"

#include "analysis/signature/types.h"

namespace kbt {

using namespace clang;

void resolve_type_aliases(const Unit& unit, const Selection& selection) {
  Diagnostics ignored;
  const Unit trial = unit.reporting_to(ignored);
  for (const std::string& name : llvm::make_first_range(selection.mapped_types)) {
    const auto add = [&](const TypeDecl& decl) {
      const QualType type = unit.ast.getTypeDeclType(&decl);
      if (const std::optional<Type> imported = TypeImporter(trial).import(type.getUnqualifiedType(), {}))
        unit.source.type_aliases.emplace(name, *imported);
    };
    each_declaration(unit, [&](const Decl& decl) {
      const auto* alias = dyn_cast<TypedefNameDecl>(&decl);
      if (alias && is_named(*alias, name)) add(*alias);
    });
    // CUDA's vectors, and its typedefs of them such as cuDoubleComplex.
    for (const NamedDecl* found : unit.ast.getTranslationUnitDecl()->lookup(&unit.ast.Idents.get(name))) {
      if (isa<TypeDecl>(found) && unit.is_ours(*found)) add(*cast<TypeDecl>(found));
    }
  }
}

}  // namespace kbt
