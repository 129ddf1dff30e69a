#include "analysis/source/uncertainty.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/ADT/SetVector.h>

#include "analysis/source/uncertain_text.h"

namespace kbt {

using namespace clang;

namespace {

// Collects the user's declarations that some functions depend on: those that they name, and so on from each of those.
class Dependencies : public DynamicRecursiveASTVisitor {
 public:
  explicit Dependencies(const Unit& unit) : unit_(unit) { ShouldVisitImplicitCode = true; }

  ArrayRef<const NamedDecl*> of(ArrayRef<const FunctionDecl*> functions) {
    for (const FunctionDecl* function : functions) add(function);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t k = 0; k < found_.size(); ++k) follow(*const_cast<NamedDecl*>(found_[k]));
    return found_.getArrayRef();
  }

  bool VisitDeclRefExpr(DeclRefExpr* name) override { return add(name->getDecl()) && add(name->getFoundDecl()); }
  bool VisitMemberExpr(MemberExpr* member) override { return add(member->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr* construction) override { return add(construction->getConstructor()); }
  bool VisitConceptReference(ConceptReference* name) override { return add(name->getNamedConcept()); }
  bool VisitTypedefType(TypedefType* type) override { return add(type->getDecl()); }
  bool VisitUsingType(UsingType* type) override {
    return add(type->getDecl()) && add(type->getDecl()->getTargetDecl());
  }
  bool VisitTagType(TagType* type) override { return add(type->getDecl()); }
  bool VisitTemplateSpecializationType(TemplateSpecializationType* type) override {
    if (type->isTypeAlias()) TraverseType(type->getAliasedType());
    return add(type->getTemplateName().getAsTemplateDecl()) && add(type->getAsTagDecl());
  }
  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc scope) override {
    if (scope) add(dyn_cast_or_null<NamespaceAliasDecl>(scope.getAsNamespaceAndPrefix().Namespace));
    return DynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(scope);
  }

 private:
  // Returns true, which lets a traversal go on.
  bool add(const NamedDecl* decl) {
    // What a function declares is part of its own text.
    if (!decl || decl->isTemplateParameter() || (decl->getParentFunctionOrMethod() && !isa<FunctionDecl>(decl)))
      return true;
    for (const Decl* each : decl->redecls()) {
      if (unit_.is_users(*each)) found_.insert(cast<NamedDecl>(each));
    }
    return true;
  }

  void follow(NamedDecl& decl) {
    add(dyn_cast<TagDecl>(decl.getDeclContext()));
    if (auto* generic = dyn_cast<TemplateDecl>(&decl); generic && !isa<ConceptDecl, TypeAliasTemplateDecl>(decl)) {
      for (NamedDecl* parameter : *generic->getTemplateParameters()) TraverseDecl(parameter);
      TraverseStmt(generic->getTemplateParameters()->getRequiresClause());
    } else if (auto* record = dyn_cast<CXXRecordDecl>(&decl)) {
      // A class's methods count only when they are used.
      if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(record))
        add(instance->getSpecializedTemplate());
      if (!record->isThisDeclarationADefinition()) return;
      for (const CXXBaseSpecifier& base : record->bases()) TraverseCXXBaseSpecifier(base);
      for (const FieldDecl* field : record->fields()) add(field);
    } else {
      if (const auto* function = dyn_cast<FunctionDecl>(&decl)) {
        add(function->getPrimaryTemplate());
        add(&as_written(*function));
      }
      if (auto* instance = dyn_cast<VarTemplateSpecializationDecl>(&decl)) {
        add(instance->getSpecializedTemplate());
        TraverseStmt(instance->getInit());
      }
      TraverseDecl(&decl);
    }
  }

  const Unit& unit_;
  llvm::SetVector<const NamedDecl*> found_;
};

// Where a macro can change what the declaration means. What comes before a function's result or a class's members is
// left out: a macro there is for linkage, inlining or alignment.
std::vector<SourceRange> meaningful_parts(const NamedDecl& decl) {
  if (const auto* function = dyn_cast<FunctionDecl>(&decl)) {
    if (function->isImplicit()) return {};
    return {function->getReturnTypeSourceRange(), {function->getLocation(), function->getEndLoc()}};
  }
  if (const auto* record = dyn_cast<CXXRecordDecl>(&decl))
    return {{record->getLocation(), record->getBraceRange().getBegin()}};
  if (isa<FunctionTemplateDecl, ClassTemplateDecl>(decl))
    return {cast<TemplateDecl>(decl).getTemplateParameters()->getSourceRange()};
  if (const auto* variable = dyn_cast<DeclaratorDecl>(&decl))
    return {{variable->getTypeSpecStartLoc(), variable->getEndLoc()}};
  return {decl.getSourceRange()};
}

class UncertaintySearch {
 public:
  UncertaintySearch(const Unit& unit, ArrayRef<Survey> surveys) : unit_(unit), text_(unit, surveys) {
    // Each kernel makes a search, and most sources have no uncertain #if for which to walk all declarations.
    const auto has_doubt = [&](SourceFile& file) {
      return text_.overlaps({&file, {0, static_cast<unsigned>(file.text.size())}});
    };
    if (llvm::none_of(unit.source.files, has_doubt)) return;
    each_declaration(unit, [&](const Decl& decl) {
      const auto* directive = dyn_cast<UsingDirectiveDecl>(&decl);
      if (directive && is_under_if(decl)) opened_.push_back(directive->getNominatedNamespace());
    });
  }

  bool is_under_if(const Decl& decl) const {
    const std::optional<Anchor> text = unit_.expansion(decl.getSourceRange());
    return text && text_.overlaps(*text);
  }

  // Why the compilers may see another declaration than this, as the subject of a sentence.
  std::optional<std::string> cause(const NamedDecl& decl) const {
    const std::string name = decl.getNameAsString();
    if (is_under_if(decl)) return fmt::format("an #if in or around '{}'", name);
    for (const SourceRange& part : meaningful_parts(decl)) {
      const std::optional<Anchor> text = part.isValid() ? unit_.expansion(part) : std::nullopt;
      if (const std::string* macro = text ? text_.macro_in(*text) : nullptr)
        return fmt::format("the macro '{}'", *macro);
    }
    const bool is_operator = decl.getDeclName().getCXXOverloadedOperator() != OO_None;
    if (isa<FunctionDecl, TemplateDecl>(decl) && !decl.isCXXClassMember() &&
        text_.may_overload(is_operator ? "operator" : name)) {
      return fmt::format("an #if that may declare another '{}'", name);
    }
    if (llvm::any_of(opened_, [&](const NamespaceDecl* space) { return space->Encloses(decl.getDeclContext()); }))
      return fmt::format("the 'using namespace' that brings in '{}'", name);
    return std::nullopt;
  }

 private:
  const Unit& unit_;
  UncertainText text_;
  std::vector<const NamespaceDecl*> opened_;  // By a using-directive under an uncertain #if.
};

Note depends_on_compiler(const Unit& unit, const Decl& decl, const std::string& cause) {
  return {unit.locate(decl.getLocation()), cause + " depends on the compiler or the platform"};
}

}  // namespace

std::optional<Uncertainty> find_uncertainty(const Unit& unit, ArrayRef<Survey> surveys,
                                            ArrayRef<const FunctionDecl*> functions) {
  const UncertaintySearch search(unit, surveys);
  for (const FunctionDecl* function : functions) {
    // In any other function nvcc reports what a GPU cannot run.
    if (!function->isConstexpr() || isLambdaCallOperator(function) || function->isImplicit() ||
        !search.is_under_if(as_written(*function))) {
      continue;
    }
    const Note why =
        depends_on_compiler(unit, *function, fmt::format("an #if in or around '{}'", function->getNameAsString()));
    unit.diagnostics.warning(Code::unchecked_branch, why.location,
                             why.message +
                                 ", so its other branches are unchecked, and in a constexpr function nvcc silently "
                                 "drops what a GPU cannot run; remove 'constexpr', or test only __CUDA_ARCH__");
  }
  Dependencies dependencies(unit);
  for (const NamedDecl* decl : dependencies.of(functions)) {
    if (const std::optional<std::string> cause = search.cause(*decl))
      return Uncertainty{depends_on_compiler(unit, *decl, *cause), isa<FunctionDecl>(decl)};
  }
  return std::nullopt;
}

}  // namespace kbt
