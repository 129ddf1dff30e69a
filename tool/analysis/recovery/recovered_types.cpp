#include "analysis/recovery/recovered_types.h"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace kbt {

using namespace clang;

namespace {

// Its traversal returns false if it meets an invalid typedef.
class BrokenTypedefFinder : public ConstDynamicRecursiveASTVisitor {
 public:
  bool VisitTypedefNameDecl(const TypedefNameDecl* decl) override { return !decl->isInvalidDecl(); }
  bool VisitTypedefType(const TypedefType* type) override {
    return VisitTypedefNameDecl(type->getDecl()) && TraverseType(type->desugar());
  }
  bool VisitUsingType(const UsingType* type) override { return TraverseType(type->desugar()); }
  bool VisitDecltypeType(const DecltypeType* type) override { return TraverseType(type->getUnderlyingType()); }
};

// Its traversal returns false if it meets the type int, which is what Clang guesses.
class IntFinder : public ConstDynamicRecursiveASTVisitor {
 public:
  bool VisitBuiltinType(const BuiltinType* type) override { return type->getKind() != BuiltinType::Int; }
  bool VisitRecordType(const RecordType* type) override {
    const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(type->getDecl());
    return !instance || TraverseTemplateArguments(instance->getTemplateArgs().asArray());
  }
};

// Returns whether the error lies in a part of the declaration that takes no room in an object, such as a method.
bool distrust(const SourceManager& sources, Decl& decl, SourceLocation error) {
  const auto holds_error = [&](SourceLocation begin, SourceLocation end) {
    return begin.isValid() && end.isValid() &&
           sources.isPointWithin(error, sources.getExpansionLoc(begin), sources.getExpansionRange(end).getEnd());
  };
  auto* generic = dyn_cast<TemplateDecl>(&decl);
  Decl* inner = generic && generic->getTemplatedDecl() ? generic->getTemplatedDecl() : &decl;
  if (inner->isImplicit() || !holds_error(decl.getBeginLoc(), decl.getEndLoc())) return false;
  if (auto* function = dyn_cast<FunctionDecl>(inner)) {
    const FunctionTypeLoc type = function->getFunctionTypeLoc();
    const bool is_in_signature = type && holds_error(function->getBeginLoc(), type.getRParenLoc());
    if (is_in_signature && !function->isTemplated()) function->setInvalidDecl();
    return true;
  }
  if (isa<VarDecl, FriendDecl, StaticAssertDecl>(inner)) return true;
  if (auto* record = dyn_cast<CXXRecordDecl>(inner)) {
    if (llvm::any_of(record->decls(), [&](Decl* member) { return distrust(sources, *member, error); })) return true;
  }
  if (isa<TagDecl, TypedefNameDecl>(inner)) inner->setInvalidDecl();
  return false;
}

}  // namespace

void distrust_declarations_at(const Unit& unit, const Declaration& declaration, SourceLocation error) {
  for (const Decl* decl : declaration.decls)
    distrust(unit.sources(), *const_cast<Decl*>(decl), unit.sources().getExpansionLoc(error));
}

bool is_guessed(QualType type) { return !BrokenTypedefFinder().TraverseType(type); }

bool may_be_guessed(const FunctionDecl& instance, const Declarations& declarations) {
  const TemplateArgumentList* arguments = instance.getTemplateSpecializationArgs();
  Declaration* asker = arguments ? declarations.at(instance.getPointOfInstantiation()) : nullptr;
  if (!asker || IntFinder().TraverseTemplateArguments(arguments->asArray())) return false;
  return llvm::any_of(with_dependencies({asker}, Kernels::left_out), [](const Declaration* declaration) {
    return declaration->has_errors &&
           llvm::any_of(declaration->decls, [](const Decl* decl) { return !BrokenTypedefFinder().TraverseDecl(decl); });
  });
}

}  // namespace kbt
