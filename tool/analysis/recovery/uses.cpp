#include "analysis/recovery/uses.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace kbt {

using namespace clang;

namespace {

// The `$` of the overlay's `$(configuration), kernel(arguments)`.
SourceLocation launch_marker(const BinaryOperator& comma) {
  SourceLocation marker;
  const auto* call = dyn_cast<CallExpr>(comma.getLHS()->IgnoreImplicit());
  const auto* name = call ? dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreImplicit()) : nullptr;
  const auto* lookup = call ? dyn_cast<UnresolvedLookupExpr>(call->getCallee()) : nullptr;
  if (name && name->getNameInfo().getAsString() == "$") marker = name->getLocation();
  if (lookup && lookup->getName().getAsString() == "$") marker = lookup->getNameLoc();
  return marker;
}

class UseFinder : public ConstDynamicRecursiveASTVisitor {
 public:
  UseFinder(const Unit& unit, Declarations& declarations) : unit_(unit), declarations_(declarations) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  void run() {
    each_declaration(unit_, [&](const Decl& decl) { TraverseDecl(&decl); });
    while (!pending_.empty()) {
      const FunctionDecl* function = pending_.back();
      pending_.pop_back();
      current_ = libraries_.at(function);
      TraverseDecl(function);
    }
  }

  bool TraverseDecl(const Decl* decl) override {
    if (!decl) return true;
    Declaration* own = isa<ParmVarDecl>(decl) || decl->getParentFunctionOrMethod() ? nullptr : declarations_.of(*decl);
    const llvm::SaveAndRestore inside(current_, own ? own : current_);
    return !current_ || ConstDynamicRecursiveASTVisitor::TraverseDecl(decl);
  }

  bool VisitFunctionDecl(const FunctionDecl* function) override {
    if (current_->file && function->doesThisDeclarationHaveABody() && !function->isTemplated() &&
        !function->isImplicit())
      current_->bodies.push_back(function);
    // A class needs the constructors and virtual functions that it declares, wherever they are defined. A function
    // needs its first declaration.
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    Declaration* declared = declarations_.at(function->getFirstDecl()->getLocation());
    if (method && declared && declared == declarations_.of(*method->getParent())) declared->uses.insert(current_);
    if (!function->getFirstDecl()->isLocalExternDecl()) need(declared);
    if (const FunctionTemplateDecl* primary = function->getPrimaryTemplate()) need(declarations_.of(*primary));
    if (method) need(declarations_.of(*method->getParent()));
    return true;
  }

  bool VisitVarDecl(const VarDecl* variable) override {
    if (variable->isStaticDataMember()) use(variable->getFirstDecl());
    if (!has_annotation(*variable, "kb::shared") || !variable->hasExternalStorage()) return true;
    const std::optional<Anchor> name = unit_.spelling(variable->getLocation());
    if (!name || !llvm::is_contained(name->file->spans_of<edit::DynamicSharedArray>(), name->span))
      block(variable->getLocation(), "a macro hides part of this extern __shared__ declaration");
    return true;
  }

  bool VisitClassTemplateSpecializationDecl(const ClassTemplateSpecializationDecl* record) override {
    return use(record->getSpecializedTemplate());
  }
  bool VisitUsingShadowDecl(const UsingShadowDecl* shadow) override { return use(shadow->getTargetDecl()); }
  bool VisitTagType(const TagType* type) override { return use_type(QualType(type, 0)); }
  bool VisitTagTypeLoc(TagTypeLoc type) override { return use_type(type.getType()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override { return use(type.getDecl()); }
  bool VisitConceptReference(const ConceptReference* concept_name) override {
    return use(concept_name->getFoundDecl());
  }
  bool TraverseTemplateName(TemplateName name) override { return use(name.getAsTemplateDecl()); }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc type) override {
    return use(type.getTypePtr()->getTemplateName().getAsTemplateDecl()) && use_type(type.getType());
  }

  bool VisitExpr(const Expr* expression) override { return use_type(expression->getType()); }
  bool VisitDeclRefExpr(const DeclRefExpr* name) override { return refer(name->getDecl(), name->getLocation()); }
  bool VisitMemberExpr(const MemberExpr* name) override { return refer(name->getMemberDecl(), name->getMemberLoc()); }
  bool VisitCXXNewExpr(const CXXNewExpr* creation) override { return use(creation->getOperatorNew()); }
  bool VisitCXXDeleteExpr(const CXXDeleteExpr* deletion) override { return use(deletion->getOperatorDelete()); }
  bool VisitCXXConstructExpr(const CXXConstructExpr* construction) override {
    refer(construction->getConstructor(), construction->getLocation());
    return use(construction->getConstructor()->getParent()->getDestructor());
  }
  // An instantiation names the overload that was chosen. The template must compile too, so it needs a name's only
  // candidate, and all that a qualified name may mean.
  bool VisitOverloadExpr(const OverloadExpr* candidates) override {
    if (candidates->getNumDecls() > 1 && !candidates->getQualifier()) return true;
    for (const NamedDecl* candidate : candidates->decls()) use(candidate);
    return true;
  }

  bool VisitAsmStmt(const AsmStmt* statement) override {
    if (current_->file) block(statement->getAsmLoc(), "inline assembly is for the GPU");
    return true;
  }

  bool VisitBinaryOperator(const BinaryOperator* comma) override {
    const SourceLocation marker = comma->isCommaOp() ? launch_marker(*comma) : SourceLocation();
    if (marker.isInvalid()) return true;
    current_->launches.push_back({marker, comma->getRHS()->IgnoreImplicit()});
    if (const auto* call = dyn_cast<CallExpr>(current_->launches.back().call)) prepare_arguments(*call);
    return true;
  }

  bool VisitCallExpr(const CallExpr* call) override {
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee && is_marked(*callee, "kb::global") &&
        llvm::none_of(current_->launches, [&](const Declaration::Launch& launch) { return launch.call == call; })) {
      block(call->getBeginLoc(), "a macro holds the brackets of this launch apart from its kernel");
    }
    return true;
  }

 private:
  // Keeps the current declaration out of the CPU's text.
  void block(SourceLocation at, std::string why) const {
    if (!current_->not_compiled) current_->not_compiled = Note{unit_.locate(at), std::move(why)};
  }

  // A launch's arguments are forwarded, so each needs a type of its own.
  void prepare_arguments(const CallExpr& call) const {
    for (const Expr* argument : call.arguments()) {
      const auto* cast = dyn_cast<ImplicitCastExpr>(argument);
      const Expr* bare = argument->IgnoreImplicit();
      const auto* construction = dyn_cast<CXXConstructExpr>(bare);
      const bool is_zero = cast && cast->getCastKind() == CK_NullToPointer && !bare->getType()->isNullPtrType();
      const std::optional<Anchor> text = is_zero ? unit_.anchor(bare->getSourceRange()) : std::nullopt;
      if (text) {
        text->add(edit::NullArgument());
      } else if (is_zero || isa<InitListExpr>(bare) ||
                 (construction && !isa<CXXTemporaryObjectExpr>(bare) && construction->isListInitialization())) {
        block(argument->getBeginLoc(), "this argument of a launch has no type; name one, or write nullptr");
      }
    }
  }

  void need(Declaration* declaration) const {
    if (declaration && declaration != current_) current_->uses.insert(declaration);
  }

  bool use_type(QualType type) {
    if (type.isNull()) return true;
    const TagDecl* tag = type->getPointeeOrArrayElementType()->getAsTagDecl();
    if (!tag || !unit_.is_users(*tag)) return true;
    const auto* record = dyn_cast<CXXRecordDecl>(tag);
    return use(tag) && use(record ? record->getTemplateInstantiationPattern() : nullptr);
  }

  bool use(const Decl* decl) {
    if (!decl) return true;
    const auto* function = dyn_cast<FunctionDecl>(decl);
    for (const Decl* each : (function ? &as_written(*function) : decl)->redecls()) {
      // Many kernels may each declare `extern __shared__ int data[]`, and none of them needs the others.
      if (!each->isLocalExternDecl()) need(declarations_.at(each->getLocation()));
    }
    if (const auto* variable = dyn_cast<VarDecl>(decl)) {
      if (const VarDecl* pattern = variable->getTemplateInstantiationPattern()) need(declarations_.of(*pattern));
    }
    // A library's template may call back into the user's code.
    const FunctionDecl* definition = function ? function->getDefinition() : nullptr;
    if (!definition || !definition->isTemplateInstantiation() || unit_.is_users(as_written(*definition))) return true;
    Declaration*& declaration = libraries_[definition];
    if (!declaration) {
      declaration = &declarations_.add_for_library();
      pending_.push_back(definition);
    }
    need(declaration);
    return true;
  }

  bool refer(const ValueDecl* decl, SourceLocation at) {
    const auto* variable = dyn_cast<VarDecl>(decl);
    if (variable && variable->hasLocalStorage()) return true;
    if (current_->file && (variable || isa<FunctionDecl>(decl))) {
      current_->references.push_back({decl, at});
      const bool is_clock = decl->getIdentifier() && decl->getName() == "clock" && !unit_.is_users(*decl) &&
                            (current_->is_marked("kb::global") || current_->is_marked("kb::device"));
      if (is_clock || has_annotation(*decl, "kb::gpu_only"))
        block(at, fmt::format("'{}' has a meaning only on a GPU", decl->getNameAsString()));
    }
    return use(decl);
  }

  const Unit& unit_;
  Declarations& declarations_;
  Declaration* current_ = nullptr;
  std::map<const FunctionDecl*, Declaration*> libraries_;
  std::vector<const FunctionDecl*> pending_;
};

// Where the AST has holes, a name counts as a use of all that have it. Clang drops uses of a broken declaration.
void use_by_name(Declarations& declarations, Declaration& declaration) {
  const auto is_broken = [](const Declaration* named) {
    return llvm::any_of(named->decls, [](const Decl* decl) { return decl->isInvalidDecl(); });
  };
  for (const Word& word : declaration.words) {
    // A function that Clang chose may have a broken overload. Any other name that it resolved is settled.
    if (word.decl && !word.decl->isInvalidDecl() && !word.decl->getAsFunction()) continue;
    for (Declaration* named : declarations.named(word.name())) {
      if (word.is_member &&
          llvm::none_of(named->decls, [](const Decl* decl) { return decl->getDeclContext()->isRecord(); }))
        continue;
      if (declaration.has_errors || declaration.decls.empty() || is_broken(named)) declaration.uses.insert(named);
    }
  }
}

// A global's initialiser runs before any call, so whoever reads what it may have written needs it.
void use_initialisers(const Unit& unit, Declarations& declarations, Declaration& declaration) {
  const bool runs = llvm::any_of(declaration.decls, has_running_initialiser);
  for (const Declaration* reached : runs ? with_dependencies({&declaration}) : std::vector<Declaration*>()) {
    for (const Declaration::Reference& reference : reached->references) {
      Declaration* state = is_host_state(unit, *reference.decl) ? declarations.of(*reference.decl) : nullptr;
      if (state) state->uses.insert(&declaration);
    }
  }
}

}  // namespace

bool has_running_initialiser(const Decl* decl) {
  const auto* variable = dyn_cast<VarDecl>(decl);
  return variable && variable->hasInit() && !variable->isTemplated() && !variable->hasConstantInitialization();
}

bool is_host_state(const Unit& unit, const ValueDecl& decl) {
  const auto* variable = dyn_cast<VarDecl>(&decl);
  if (!variable || variable->hasLocalStorage() || !unit.is_users(*variable)) return false;
  if (has_annotation(decl, "kb::device") || has_annotation(decl, "kb::constant") || has_annotation(decl, "kb::shared"))
    return false;
  return !variable->getType().isConstant(unit.ast) ||
         (variable->isStaticLocal() && !variable->isTemplated() && !variable->hasConstantInitialization());
}

void find_uses(const Unit& unit, Declarations& declarations) {
  UseFinder(unit, declarations).run();
  for (Declaration& declaration : declarations.all()) use_by_name(declarations, declaration);
  for (Declaration& declaration : declarations.all()) use_initialisers(unit, declarations, declaration);
}

}  // namespace kbt
