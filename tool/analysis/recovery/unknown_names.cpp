#include "analysis/recovery/unknown_names.h"

#include <clang/Basic/DiagnosticIDs.h>
#include <clang/Basic/DiagnosticSema.h>

#include "analysis/source/toolkit_names.h"

namespace kbt {

using namespace clang;

namespace {

using Names = llvm::DenseSet<const IdentifierInfo*>;

// After one of these Clang skips text, or takes it for something else.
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

// Whether Clang looked for the name in all the scopes where nvcc would.
bool is_lookup_complete(const Unit& unit, const PlacedError& error) {
  if (const DeclContext* scope = error.message->scope)
    return isa<CXXRecordDecl>(scope) && is_whole(unit, *cast<CXXRecordDecl>(scope));
  // A class may have lost a base that is the toolkit's.
  return llvm::none_of(error.declaration->decls, [](const Decl* decl) {
    const auto* generic = dyn_cast<ClassTemplateDecl>(decl);
    const auto* record = dyn_cast<CXXRecordDecl>(generic ? generic->getTemplatedDecl() : decl);
    if (!record) record = dyn_cast<CXXRecordDecl>(decl->getDeclContext());
    return record && record->isInvalidDecl();
  });
}

}  // namespace

std::set<const ClangMessage*> find_unknown_names(const Reading& reading, const Declarations& declarations,
                                                 ArrayRef<PlacedError> excused) {
  const auto lost_directive = [&](const PlacedError& error) {
    return llvm::any_of(declarations.words().statement(error.where),
                        [](const Token& t) { return t.is(tok::kw_namespace); });
  };
  // `using namespace thrust` may have brought any name.
  if (llvm::any_of(excused, lost_directive)) return {};

  const bool nvcc_reads_more = !reading.parsed.toolkit_includes.empty() ||
                               llvm::any_of(reading.surveys, std::mem_fn(&Survey::has_directives_for_nvcc));
  const Names lost = lost_names(declarations.words(), excused);
  Names warned;
  std::set<const ClangMessage*> mistakes;
  for (const PlacedError& error : excused) {
    const IdentifierInfo* name = error.message->unresolved;
    if (!name || lost.contains(name) || nvcc_may_declare(*name) || !is_lookup_complete(reading.unit, error)) continue;
    const auto shows_it_to_nvcc = [&](const Survey& survey) {
      return survey.names_for_nvcc.contains(name->getName().str());
    };
    if (llvm::any_of(reading.surveys, shows_it_to_nvcc)) continue;
    if (!nvcc_reads_more || error.message->scope) {
      mistakes.insert(error.message);
    } else if (warned.insert(name).second) {
      reading.unit.diagnostics.warning(
          Code::unchecked_name, error.message->diagnostic.location,
          fmt::format(
              "'{}' is not declared, unless by a header that only nvcc reads; include the header that declares it",
              name->getName().str()));
    }
  }
  return mistakes;
}

}  // namespace kbt
