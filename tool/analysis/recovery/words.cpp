#include "analysis/recovery/words.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace kbt {

using namespace clang;

namespace {

// Calls `found` for each name in the code, with the declaration that it declares or refers to.
class Resolver : public ConstDynamicRecursiveASTVisitor {
 public:
  explicit Resolver(llvm::function_ref<void(SourceLocation, const NamedDecl&)> found) : found_(found) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitNamedDecl(const NamedDecl* decl) override { return note(decl->getLocation(), decl); }
  bool VisitDeclRefExpr(const DeclRefExpr* name) override { return note(name->getLocation(), name->getDecl()); }
  bool VisitMemberExpr(const MemberExpr* name) override { return note(name->getMemberLoc(), name->getMemberDecl()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override { return note(type.getNameLoc(), type.getDecl()); }
  bool VisitTemplateTypeParmTypeLoc(TemplateTypeParmTypeLoc type) override {
    return note(type.getNameLoc(), type.getDecl());
  }
  bool TraverseConstructorInitializer(const CXXCtorInitializer* initializer) override {
    note(initializer->getMemberLocation(), initializer->getMember());
    return ConstDynamicRecursiveASTVisitor::TraverseConstructorInitializer(initializer);
  }

 private:
  bool note(SourceLocation where, const NamedDecl* decl) const {
    if (decl && decl->getIdentifier()) found_(where, *decl);
    return true;
  }

  llvm::function_ref<void(SourceLocation, const NamedDecl&)> found_;
};

bool ends_statement(const Token& token) { return token.isOneOf(tok::semi, tok::l_brace, tok::r_brace); }

}  // namespace

Words::Words(const Unit& unit, ArrayRef<Token> tokens) : unit_(unit), tokens_(tokens) {
  for (const Token& token : tokens) by_place_[token.getLocation()] = &token;
  const auto found = [&](SourceLocation where, const NamedDecl& decl) {
    const bool is_users = unit.is_users(*decl.getUnderlyingDecl()->getCanonicalDecl());
    // Instantiations of one template may differ, and then the user's declaration counts.
    if (is_users || !resolved_.contains(where)) resolved_[where] = decl.getUnderlyingDecl();
    // What Clang makes of a broken declaration may be named after a macro of the toolkit.
    if (is_users && !decl.isInvalidDecl()) declared_.insert(decl.getIdentifier());
  };
  Resolver resolver(found);
  each_declaration(unit, [&](const Decl& decl) { resolver.TraverseDecl(&decl); });
}

std::optional<Word> Words::word(const Token& token) const {
  if (token.isLiteral() || token.is(tok::eof) || !token.getIdentifierInfo()) return std::nullopt;
  const NamedDecl* decl = resolved_.lookup(token.getLocation());
  const bool is_member = kind_near(token, -1) == tok::period || kind_near(token, -1) == tok::arrow;
  const bool is_users = decl && !decl->isInvalidDecl() ? unit_.is_users(*decl->getCanonicalDecl())
                                                       : !is_member && declared_.contains(token.getIdentifierInfo());
  return Word{&token, decl, is_member, is_users};
}

tok::TokenKind Words::kind_near(const Token& token, int distance) const {
  const std::ptrdiff_t position = &token - tokens_.begin() + distance;
  return position >= 0 && position < std::ssize(tokens_) ? tokens_[position].getKind() : tok::unknown;
}

ArrayRef<Token> Words::rest_of_statement(SourceLocation where) const {
  const SourceManager& sources = unit_.sources();
  const Token* first = by_place_.lookup(where);
  if (!first) {
    // An error such as "expected ';'" is placed at the end of a token.
    const Token* after = llvm::partition_point(tokens_, [&](const Token& token) {
      return sources.isBeforeInTranslationUnit(sources.getExpansionLoc(token.getLocation()),
                                               sources.getExpansionLoc(where));
    });
    first = after == tokens_.begin() ? after : after - 1;
  }
  return {first, std::find_if(first, tokens_.end(), ends_statement)};
}

ArrayRef<Token> Words::statement(SourceLocation where) const {
  const ArrayRef<Token> rest = rest_of_statement(where);
  const Token* first = rest.begin();
  while (first != tokens_.begin() && !ends_statement(first[-1])) --first;
  return {first, rest.end()};
}

}  // namespace kbt
