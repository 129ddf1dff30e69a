#include "analysis/recovery/declarations.h"

namespace kbt {

using namespace clang;

namespace {

// The length of the `namespace x {` or `extern "C" {` that the tokens start with, or 0.
std::size_t container_head(ArrayRef<Token> tokens) {
  const auto is = [&](std::size_t k, tok::TokenKind kind) { return k < tokens.size() && tokens[k].is(kind); };
  if (is(0, tok::kw_extern)) return is(1, tok::string_literal) && is(2, tok::l_brace) ? 3 : 0;
  if (!is(is(0, tok::kw_inline) ? 1 : 0, tok::kw_namespace)) return 0;
  const auto* end = llvm::find_if(tokens, [](const Token& token) { return token.isOneOf(tok::l_brace, tok::semi); });
  return end != tokens.end() && end->is(tok::l_brace) ? end - tokens.begin() + 1 : 0;
}

// The number of tokens up to the semicolon or the brace that ends the first declaration.
std::size_t declaration_length(ArrayRef<Token> tokens) {
  int depth = 0;
  for (std::size_t k = 0; k < tokens.size(); ++k) {
    const Token& token = tokens[k];
    if (token.is(tok::r_brace) && depth == 0) return k;
    depth += static_cast<int>(token.isOneOf(tok::l_brace, tok::l_paren)) -
             static_cast<int>(token.isOneOf(tok::r_brace, tok::r_paren));
    const bool goes_on =
        k + 1 < tokens.size() && tokens[k + 1].isOneOf(tok::semi, tok::comma, tok::l_brace, tok::kw_catch);
    if (depth <= 0 && (token.is(tok::semi) || (token.is(tok::r_brace) && !goes_on))) return k + 1;
  }
  return tokens.size();
}

// Whether the class would still compile without the function, but mean something else.
bool is_part_of_class(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return method && (isa<CXXConstructorDecl, CXXDestructorDecl>(method) || method->isVirtual() ||
                    method->getOverloadedOperator() == OO_Equal);
}

}  // namespace

bool Declaration::is_marked(StringRef annotation) const {
  return llvm::any_of(decls, [&](const Decl* decl) {
    return decl->getAsFunction() && kbt::is_marked(*decl->getAsFunction(), annotation);
  });
}

Declarations::Declarations(const Unit& unit, ArrayRef<Token> tokens) : unit_(unit), words_(unit, tokens) {
  std::vector<Anchor> texts;
  for (ArrayRef<Token> rest = tokens; !rest.empty();) {
    const std::size_t head = rest.front().isOneOf(tok::r_brace, tok::eof) ? 1 : container_head(rest);
    const std::size_t length = head > 0 ? head : declaration_length(rest);
    if (const auto text =
            head > 0 ? std::nullopt : unit.expansion({rest[0].getLocation(), rest[length - 1].getLocation()}))
      texts.push_back(*text);
    rest = rest.drop_front(length);
  }
  // `struct {...} name;` goes on after its brace.
  each_declaration(unit, [&](const Decl& decl) {
    if (const std::optional<Anchor> text = unit.expansion(decl.getSourceRange())) texts.push_back(*text);
  });
  llvm::sort(texts,
             [](const Anchor& a, const Anchor& b) { return std::pair(a.file, a.span) < std::pair(b.file, b.span); });
  for (const Anchor& text : texts) {
    if (all_.empty() || all_.back().file != text.file || all_.back().span.end <= text.span.begin) {
      Declaration& declaration = all_.emplace_back();
      declaration.file = text.file;
      declaration.span = text.span;
      outer_[{text.file, text.span.begin}] = &declaration;
    }
    all_.back().span.end = std::max(all_.back().span.end, text.span.end);
  }

  each_declaration(unit, [&](const Decl& decl) {
    Declaration* declaration = at(decl.getLocation());
    if (!declaration) return;
    declare(*declaration, decl);
    cut_methods(*declaration, decl);
  });
  for (const Token& token : tokens) {
    const std::optional<Word> word = words_.word(token);
    if (!word) continue;
    if (Declaration* declaration = at(token.getLocation())) declaration->words.push_back(*word);
  }
}

void Declarations::declare(Declaration& declaration, const Decl& decl) {
  declaration.decls.push_back(&decl);
  if (const auto* named = dyn_cast<NamedDecl>(&decl); named && named->getIdentifier())
    names_[named->getIdentifier()].push_back(&declaration);
}

void Declarations::cut_methods(Declaration& owner, const Decl& decl) {
  const auto* generic = dyn_cast<ClassTemplateDecl>(&decl);
  const auto* record = generic ? generic->getTemplatedDecl() : dyn_cast<CXXRecordDecl>(&decl);
  if (!record || !record->isThisDeclarationADefinition() ||
      isTemplateInstantiation(record->getTemplateSpecializationKind()))
    return;
  for (const Decl* member : record->decls()) {
    if (member->isImplicit()) continue;
    cut_methods(owner, *member);
    const FunctionDecl* function = member->getAsFunction();
    if (!function || is_part_of_class(*function) || (function->isInvalidDecl() && !function->hasBody())) continue;
    const std::optional<Anchor> text = unit_.anchor(member->getSourceRange());
    if (!text) continue;
    Declaration*& declaration = methods_[{text->file, text->span.begin}];
    if (!declaration) declaration = &all_.emplace_back();
    declaration->file = text->file;
    declaration->span = text->span;
    declaration->uses.insert(&owner);
    declare(*declaration, *member);
  }
}

Declaration* Declarations::at(SourceLocation where) const {
  const SourceManager& sources = unit_.sources();
  // A file may be included in the middle of a declaration.
  for (where = sources.getExpansionLoc(where); const SourceFile* file = unit_.file_at(where);
       where = sources.getIncludeLoc(sources.getFileID(where))) {
    const unsigned offset = sources.getFileOffset(where);
    for (const Index* index : {&methods_, &outer_}) {
      const auto after = index->upper_bound({file, offset});
      Declaration* declaration = after == index->begin() ? nullptr : std::prev(after)->second;
      if (declaration && declaration->file == file && offset < declaration->span.end) return declaration;
    }
  }
  return nullptr;
}

Declaration* Declarations::of(const Decl& decl) const {
  const auto* function = dyn_cast<FunctionDecl>(&decl);
  return at((function ? as_written(*function) : decl).getLocation());
}

ArrayRef<Declaration*> Declarations::named(const IdentifierInfo* name) const {
  const auto found = names_.find(name);
  return found == names_.end() ? ArrayRef<Declaration*>() : ArrayRef(found->second);
}

std::vector<Declaration*> with_dependencies(ArrayRef<Declaration*> roots, Kernels kernels) {
  llvm::SetVector<Declaration*, std::vector<Declaration*>> found;
  for (Declaration* root : roots) {
    if (root) found.insert(root);
  }
  for (std::size_t k = 0; k < found.size(); ++k) {
    for (Declaration* used : found[k]->uses) {
      if (kernels == Kernels::included || !used->is_kernel()) found.insert(used);
    }
  }
  return found.takeVector();
}

}  // namespace kbt
