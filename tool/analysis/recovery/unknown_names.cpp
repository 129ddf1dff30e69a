#include "analysis/recovery/unknown_names.h"

#include <clang/Basic/DiagnosticIDs.h>
#include <clang/Basic/DiagnosticSema.h>

#include "analysis/source/toolkit_names.h"

namespace kbt {

using namespace clang;

namespace {

using Names = llvm::DenseSet<const IdentifierInfo*>;

// After a syntax error Clang skips text, or takes it for something else.
bool is_syntax_error(const ClangMessage& message) { return message.id < diag::DIAG_START_AST; }

// Clang reads `cudaEvent_t* start` as a product, and so never declares `start`. This adds each name that the rest of
// the statement may have been meant to declare.
void add_declarators(const Words& words, const PlacedError& error, Names& names) {
  int depth = 0;
  for (const Token& token : words.rest_of_statement(error.where)) {
    depth += static_cast<int>(token.is(tok::l_paren)) - static_cast<int>(token.is(tok::r_paren));
    const bool is_declarator = depth == 0 || (depth == 1 && words.kind_near(token, -1) == tok::star &&
                                              words.kind_near(token, -2) == tok::l_paren);
    if (is_declarator && token.is(tok::identifier) && token.getIdentifierInfo() != error.message->unresolved)
      names.insert(token.getIdentifierInfo());
  }
}

// The names whose declarations Clang may have dropped.
Names lost_names(const Words& words, ArrayRef<PlacedError> excused) {
  Names names;
  for (const PlacedError& error : excused) {
    add_declarators(words, error, names);
    if (!is_syntax_error(*error.message) && !error.declaration->decls.empty()) continue;
    for (const Word& word : error.declaration->words) names.insert(word.name());
  }
  return names;
}

// nvcc includes <assert.h>, <ctype.h> and its own older functions unasked.
bool nvcc_may_declare(const IdentifierInfo& name) {
  return is_toolkit_name(name.getName()) || is_cooperative_groups_name(name.getName()) || name.getBuiltinID() != 0 ||
         name.isStr("assert") || name.getName().starts_with("__builtin_");
}

// Whether Clang has all the members of the class. Those of a template may depend on a type that it guessed.
bool is_whole(const Unit& unit, const CXXRecordDecl& record) {
  const auto is_sound = [&](const CXXRecordDecl* each) {
    return unit.is_users(*each) && !each->isInvalidDecl() && !each->getTemplateInstantiationPattern();
  };
  return record.hasDefinition() && is_sound(&record) && record.forallBases(is_sound);
}

// A class that has lost a base, or whose base is a library's, may have members that we cannot see.
bool may_inherit_names(const Unit& unit, const Declaration& declaration) {
  return llvm::any_of(declaration.decls, [&](const Decl* decl) {
    const auto* generic = dyn_cast<ClassTemplateDecl>(decl);
    const auto* record = dyn_cast<CXXRecordDecl>(generic ? generic->getTemplatedDecl() : decl);
    if (!record) record = dyn_cast<CXXRecordDecl>(decl->getDeclContext());
    return record && !is_whole(unit, *record);
  });
}

bool is_declared_within(const DeclContext& scope, const IdentifierInfo* name) {
  if (scope.isFileContext() && !scope.lookup(name).empty()) return true;
  return llvm::any_of(scope.decls(), [&](const Decl* decl) {
    return isa<NamespaceDecl, LinkageSpecDecl>(decl) && is_declared_within(*cast<DeclContext>(decl), name);
  });
}

// A use of a name for which Clang found no declaration.
struct UnknownName {
  const IdentifierInfo* name;
  Location location;
  const DeclContext* scope;  // Null if the name has no qualifier and no object.
  std::string message;
};

std::vector<UnknownName> reported_by_clang(const Unit& unit, ArrayRef<PlacedError> excused) {
  std::vector<UnknownName> found;
  for (const PlacedError& error : excused) {
    const ClangMessage& message = *error.message;
    const auto* record = dyn_cast_or_null<CXXRecordDecl>(message.scope);
    const bool has_searched_all =
        message.scope ? record && is_whole(unit, *record) : !may_inherit_names(unit, *error.declaration);
    if (message.unresolved && has_searched_all)
      found.push_back({message.unresolved, message.diagnostic.location, message.scope, message.diagnostic.message});
  }
  return found;
}

// Clang looks a function up only once it knows the arguments' types. So it drops `strcpy_s(name, properties.name)`
// without a word if it does not know the type of `properties`.
std::vector<UnknownName> in_dropped_calls(const Unit& unit, Declarations& declarations) {
  const Words& words = declarations.words();
  const auto is_no_call = [](const Token& token) {
    return token.isOneOf(tok::kw___attribute, tok::kw_asm, tok::l_square);
  };
  std::vector<UnknownName> found;
  for (const Declaration& declaration : declarations.all()) {
    if (llvm::any_of(declaration.decls, std::mem_fn(&Decl::isTemplated)) || may_inherit_names(unit, declaration))
      continue;
    for (const Word& word : declaration.words) {
      const tok::TokenKind before = words.kind_near(*word.token, -1);
      if (word.token->isNot(tok::identifier) || word.decl || word.is_users || word.is_member ||
          word.name()->isStr("$") || before == tok::coloncolon || before == tok::kw_template ||
          words.kind_near(*word.token, 1) != tok::l_paren ||
          std::any_of(words.statement(word.where()).begin(), word.token, is_no_call)) {
        continue;
      }
      found.push_back({word.name(), unit.locate(word.where()), nullptr,
                       fmt::format("use of undeclared identifier '{}'", word.name()->getName().str())});
    }
  }
  return found;
}

}  // namespace

std::vector<Diagnostic> find_unknown_names(const Reading& reading, Declarations& declarations,
                                           ArrayRef<PlacedError> excused) {
  const Unit& unit = reading.unit;
  const auto lost_directive = [&](const PlacedError& error) {
    return llvm::any_of(declarations.words().statement(error.where),
                        [](const Token& t) { return t.is(tok::kw_namespace); });
  };
  // `using namespace thrust` may have brought any name.
  if (excused.empty() || llvm::any_of(excused, lost_directive)) return {};

  Names settled = lost_names(declarations.words(), excused);
  const auto is_new = [&](const IdentifierInfo* name) {
    const auto shows_it = [&](const Survey& survey) { return survey.names_for_nvcc.contains(name->getName().str()); };
    return settled.insert(name).second && !nvcc_may_declare(*name) && llvm::none_of(reading.surveys, shows_it);
  };
  std::vector<UnknownName> unknown;
  for (UnknownName& each : reported_by_clang(unit, excused)) {
    if (is_new(each.name)) unknown.push_back(std::move(each));
  }
  for (UnknownName& each : in_dropped_calls(unit, declarations)) {
    if (is_new(each.name) && !is_declared_within(*unit.ast.getTranslationUnitDecl(), each.name))
      unknown.push_back(std::move(each));
  }

  const bool nvcc_reads_more = !reading.parsed.toolkit_includes.empty() ||
                               llvm::any_of(reading.surveys, std::mem_fn(&Survey::has_directives_for_nvcc));
  std::vector<Diagnostic> result;
  for (const auto& [name, location, scope, message] : unknown) {
    if (!nvcc_reads_more || scope) {
      result.push_back({Severity::error, Code::clang, location, message, {}, {}});
    } else {
      const std::string doubt = fmt::format(
          "'{}' is not declared, unless by a header that only nvcc reads; include the header that declares it",
          name->getName().str());
      result.push_back({Severity::warning, Code::unchecked_name, location, doubt, {}, {}});
    }
  }
  return result;
}

}  // namespace kbt
