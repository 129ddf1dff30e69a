#include "analysis/recovery/recovered_types.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace kbt {

using namespace clang;

namespace {

// A traversal fails where it meets one.
class BrokenTypedefs : public ConstDynamicRecursiveASTVisitor {
 public:
  bool VisitTypedefNameDecl(const TypedefNameDecl* decl) override { return !decl->isInvalidDecl(); }
  bool VisitTypedefType(const TypedefType* type) override {
    return VisitTypedefNameDecl(type->getDecl()) && TraverseType(type->desugar());
  }
  bool VisitUsingType(const UsingType* type) override { return TraverseType(type->desugar()); }
  bool VisitDecltypeType(const DecltypeType* type) override { return TraverseType(type->getUnderlyingType()); }
};

class Ints : public ConstDynamicRecursiveASTVisitor {
 public:
  bool VisitBuiltinType(const BuiltinType* type) override { return type->getKind() != BuiltinType::Int; }
  bool VisitRecordType(const RecordType* type) override {
    const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(type->getDecl());
    return !instance || TraverseTemplateArguments(instance->getTemplateArgs().asArray());
  }
};

}  // namespace

bool is_guessed(QualType type) { return !BrokenTypedefs().TraverseType(type); }

bool may_be_guessed(const FunctionDecl& instance, const Pieces& pieces) {
  const TemplateArgumentList* arguments = instance.getTemplateSpecializationArgs();
  Piece* asker = arguments ? pieces.at(instance.getPointOfInstantiation()) : nullptr;
  if (!asker || Ints().TraverseTemplateArguments(arguments->asArray())) return false;
  return llvm::any_of(closure({asker}, Kernels::left_out), [](const Piece* piece) {
    return piece->has_errors &&
           llvm::any_of(piece->decls, [](const Decl* decl) { return !BrokenTypedefs().TraverseDecl(decl); });
  });
}

}  // namespace kbt
