#include "analysis/source/scope.h"

#include "analysis/link/keys.h"
#include "analysis/source/toolkit_names.h"

namespace kbt {

using namespace clang;

namespace {

// nvcc rejects `struct data* data;` in an inline namespace.
void check_name(const Unit& unit, const VarDecl& variable) {
  const auto* type = variable.getDeclContext()->lookup(variable.getDeclName()).find_first<TagDecl>();
  if (!type || !unit.is_users(*type) || !unit.is_before(type->getFirstDecl()->getLocation(), variable.getLocation())) {
    return;
  }
  unit.error(Code::unusable_name, variable.getLocation(),
             fmt::format("the global variable '{}' has the name of a type; rename one", variable.getNameAsString()));
}

// Both back ends define the user's functions and variables, and only C++ names tell the two copies apart.
void anchor_linkages(const Unit& unit) {
  // Clang does not connect a function that takes a type of the toolkit with its earlier declarations.
  llvm::SmallPtrSet<const IdentifierInfo*, 4> broken_definitions;
  each_declaration(unit, [&](const Decl& decl) {
    const FunctionDecl* function = decl.getAsFunction();
    if (function && function->isInvalidDecl() && function->isThisDeclarationADefinition())
      broken_definitions.insert(function->getIdentifier());
  });
  const auto c_of = [&](const DeclContext* outer) {
    const auto* linkage = dyn_cast<LinkageSpecDecl>(outer);
    return linkage ? unit.spelling(linkage->getLocation()) : std::nullopt;
  };
  std::vector<const Decl*> of_libraries;
  each_declaration(unit, [&](const Decl& decl) {
    const auto* function = dyn_cast<FunctionDecl>(&decl);
    const auto* variable = dyn_cast<VarDecl>(&decl);
    const Decl* definition = function   ? static_cast<const Decl*>(function->getDefinition())
                             : variable ? variable->getDefinition()
                                        : nullptr;
    if (!function && !variable) return;
    if (!(definition && unit.is_users(*definition)) &&
        !(function && broken_definitions.contains(function->getIdentifier())) &&
        !is_provided(unit, cast<ValueDecl>(decl))) {
      return of_libraries.push_back(&decl);
    }
    unit.source.has_c_functions |= function && definition && function->isExternC();
    for (const DeclContext* outer = decl.getLexicalDeclContext(); outer; outer = outer->getLexicalParent()) {
      if (const std::optional<Anchor> c = c_of(outer)) c->add(edit::CLinkage());
    }
    // In C these are one function. With C++ names they would be two.
    if (definition && decl.isReferenced() && decl.isThisDeclarationReferenced() &&
        !decl.getDeclContext()->getRedeclContext()->Equals(definition->getDeclContext()->getRedeclContext())) {
      unit.error(Code::unusable_name, decl.getLocation(),
                 fmt::format("'{}' is declared in another namespace than it is defined in; move one of the two",
                             cast<NamedDecl>(decl).getNameAsString()));
    }
  });
  // What a library defines keeps its C name, though its block has lost that.
  for (const Decl* decl : of_libraries) {
    const auto* block = dyn_cast<LinkageSpecDecl>(decl->getLexicalDeclContext());
    const std::optional<Anchor> c =
        block && block->hasBraces() && block->getLanguage() == LinkageSpecLanguageIDs::C ? c_of(block) : std::nullopt;
    const std::optional<Anchor> start = unit.expansion(decl->getBeginLoc());
    if (!c || !start || !decl->isReferenced() || !c->file->has(c->span, edit::CLinkage())) continue;
    start->add_before(edit::KeptCLinkage());
  }
}

// In an AMP source, `index` means concurrency::index and not POSIX's function, which is global.
void prefer_amp_index(const Unit& unit) {
  bool follows_amp = false;
  for (const Decl* decl : unit.members(*unit.ast.getTranslationUnitDecl())) {
    follows_amp |= isa<NamespaceAliasDecl>(decl) && unit.is_ours(*decl);
    const std::optional<Anchor> text =
        follows_amp && !decl->isImplicit() && unit.is_users(*decl) ? with_semicolon(unit, *decl) : std::nullopt;
    if (!text) continue;
    if (const std::optional<unsigned> start = start_of_code(*text))
      text->file->add(point(*start), edit::HiddenFunction{"::concurrency::index", false});
    return;
  }
}

}  // namespace

void anchor_scope_changes(const Unit& unit) {
  anchor_linkages(unit);
  if (unit.source.is_amp) prefer_amp_index(unit);
  for (const Decl* decl : unit.members(*unit.ast.getTranslationUnitDecl())) {
    if (decl->isImplicit() || !unit.is_users(*decl)) continue;
    if (const auto* variable = dyn_cast<VarDecl>(decl)) check_name(unit, *variable);
    const std::optional<Anchor> text = with_semicolon(unit, *decl);
    if (!text) continue;
    const auto* function = dyn_cast<FunctionDecl>(decl);
    if (function && function->isMain() && function->doesThisDeclarationHaveABody() &&
        !function->getReturnType()->isVoidType() && text->file->text[text->span.end - 1] == '}') {
      text->file->add(point(text->span.end - 1), edit::EndOfMain());
    }
    if (stays_global(unit, *decl)) text->add(edit::GlobalDeclaration());
  }
}

bool stays_global(const Unit& unit, const Decl& decl) {
  const FunctionDecl* function = decl.getAsFunction();
  if (function && !function->getFirstDecl()->isImplicit() && !unit.is_users(*function->getFirstDecl())) return true;
  const NamespaceDecl* outermost = dyn_cast<NamespaceDecl>(&decl);
  for (const DeclContext* outer = decl.getDeclContext(); outer; outer = outer->getParent()) {
    if (const auto* space = dyn_cast<NamespaceDecl>(outer)) outermost = space;
  }
  if (!outermost || outermost->isAnonymousNamespace()) return false;
  // The toolkit's namespaces are not declared here, though its headers declare them for nvcc.
  const auto includes_toolkit = [](const SourceFile& file) { return !file.spans_of<edit::ToolkitInclude>().empty(); };
  const StringRef name = outermost->getName();
  return !unit.is_users(*outermost->getFirstDecl()) ||
         (is_toolkit_namespace(name) && includes_toolkit(unit.source.files.front()));
}

std::optional<Anchor> with_semicolon(const Unit& unit, const Decl& decl) {
  std::optional<Anchor> text = unit.expansion(decl.getSourceRange());
  if (!text) return std::nullopt;
  const std::size_t next = text->file->text.find_first_not_of(" \t\r\n", text->span.end);
  if (next != std::string::npos && text->file->text[next] == ';') text->span.end = static_cast<unsigned>(next) + 1;
  return text;
}

std::optional<unsigned> start_of_code(const Anchor& text) {
  std::optional<unsigned> start;
  for (const Landmark& landmark : text.file->landmarks) {
    if (landmark.kind == Landmark::Kind::code && landmark.at_top_level && landmark.span.begin <= text.span.begin)
      start = landmark.span.begin;
  }
  return start;
}

}  // namespace kbt
