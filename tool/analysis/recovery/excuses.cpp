#include "analysis/recovery/excuses.h"

#include <clang/Basic/DiagnosticSema.h>
#include <llvm/ADT/MapVector.h>

#include "analysis/recovery/recovered_types.h"
#include "analysis/recovery/unknown_names.h"
#include "analysis/source/toolkit_names.h"

namespace kbt {

using namespace clang;

namespace {

// Whether the declaration is in our stand-in for cooperative groups, which has only part of that library.
bool is_in_cooperative_groups(const Unit& unit, const Decl* decl) {
  for (; decl && unit.is_ours(*decl); decl = dyn_cast_or_null<Decl>(decl->getDeclContext())) {
    if (isa<NamespaceDecl>(decl) && cast<NamespaceDecl>(decl)->getName() == "cooperative_groups") return true;
  }
  return false;
}

bool needs_more_of_cooperative_groups(const Unit& unit, const ClangMessage& error) {
  if (error.unresolved) {
    return is_in_cooperative_groups(unit, dyn_cast_or_null<Decl>(error.scope)) &&
           is_cooperative_groups_name(error.unresolved->getName());
  }
  const bool is_our_limit = error.id == diag::err_static_assert_requirement_failed &&
                            llvm::sys::path::convert_to_slash(error.diagnostic.location.file)
                                .starts_with(unit.include_directory + "/kernelbind/compat/cooperative_groups");
  return is_our_limit ||
         llvm::any_of(error.subjects, [&](const Decl* decl) { return is_in_cooperative_groups(unit, decl); });
}

// Why the error is ours and not the user's, if it is.
Obstacle own_excuse(const Unit& unit, const Words& words, const PlacedError& error) {
  const auto needs_toolkit = [&](SourceLocation where, const IdentifierInfo& name) {
    return Note{unit.locate(where), fmt::format("'{}' needs the CUDA toolkit", name.getName().str())};
  };
  const ClangMessage& message = *error.message;
  if (needs_more_of_cooperative_groups(unit, message))
    return Note{message.diagnostic.location, "the CPU lacks this part of cooperative groups"};
  if (message.unresolved) {
    const bool is_in_users_scope = message.scope && unit.is_users(*cast<Decl>(message.scope));
    // Our copies of the toolkit's structs lack some fields.
    const auto* record = dyn_cast_or_null<RecordDecl>(message.scope);
    if (record && unit.is_ours(*record) && StringRef(unit.locate(record->getLocation()).file).contains("host_api"))
      return needs_toolkit(error.where, *message.unresolved);
    if (is_in_users_scope || !is_toolkit_name(message.unresolved->getName())) return std::nullopt;
    return needs_toolkit(error.where, *message.unresolved);
  }
  // In some places, as after `using namespace`, an unknown name gives a syntax error that does not name it.
  for (const Token& token : words.statement(error.where)) {
    if (token.is(tok::kw_asm)) return Note{unit.locate(token.getLocation()), "inline assembly is for the GPU"};
    const std::optional<Word> word = token.is(tok::identifier) ? words.word(token) : std::nullopt;
    if (!word || word->is_users || word->is_member || (word->decl && !word->decl->isInvalidDecl())) continue;
    const auto is_valid = [](const NamedDecl* found) { return !found->isInvalidDecl(); };
    // C++ AMP and kb:: have a `texture` too. For CUDA's, the error does name it.
    if (is_toolkit_name(word->name()->getName()) && !word->name()->isStr("texture") &&
        llvm::none_of(unit.ast.getTranslationUnitDecl()->lookup(word->name()), is_valid)) {
      return needs_toolkit(word->where(), *word->name());
    }
  }
  return std::nullopt;
}

// Whether the errors of `declaration` may follow from those of `excused`, which Clang left broken or dropped whole.
bool follows_from(const Words& words, const Declaration& declaration, const Declaration& excused) {
  llvm::SmallPtrSet<const IdentifierInfo*, 8> names;
  for (const Decl* decl : excused.decls) {
    const FunctionDecl* function = decl->getAsFunction();
    const auto* named = dyn_cast<NamedDecl>(decl);
    if (named && (!function || function->isInvalidDecl())) names.insert(named->getIdentifier());
  }
  // Of `cudaArray *a, *b;` Clang keeps only a.
  const auto ends_early = [](const Decl* decl) { return isa<VarDecl, TypedefDecl>(decl) && decl->isInvalidDecl(); };
  for (const Word& word : llvm::any_of(excused.decls, ends_early) ? ArrayRef(excused.words) : ArrayRef<Word>()) {
    int before = -1;
    while (words.kind_near(*word.token, before) == tok::star) --before;
    if (word.token->is(tok::identifier) && words.kind_near(*word.token, before) == tok::comma)
      names.insert(word.name());
  }
  for (const Word& word : excused.decls.empty() ? ArrayRef(excused.words) : ArrayRef<Word>()) {
    if (word.token->is(tok::kw_namespace)) return true;  // A using-directive may have brought any name.
    if (word.token->is(tok::identifier)) names.insert(word.name());
  }
  const auto names_it = [&](const Word& word) {
    const bool is_local = word.decl && word.decl->getParentFunctionOrMethod();
    return !is_local && names.contains(word.name());
  };
  return llvm::is_contained(declaration.uses, &excused) || llvm::any_of(declaration.words, names_it);
}

// Where the user's code has the message: its own place, or else that of the instantiation or call that led to it.
PlacedError place(const Declarations& declarations, const ClangMessage& message) {
  for (const SourceLocation where : message.places) {
    if (Declaration* declaration = declarations.at(where)) return {&message, declaration, where};
  }
  return {&message, nullptr, {}};
}

// Returns the errors of the declarations that it excused.
std::vector<PlacedError> excuse_declarations(const Unit& unit, Declarations& declarations,
                                             ArrayRef<ClangMessage> messages) {
  std::vector<PlacedError> errors;
  llvm::SetVector<Declaration*> broken;
  llvm::SetVector<Declaration*> excused;
  for (const ClangMessage& message : messages) {
    const PlacedError error = place(declarations, message);
    if (!message.is_error() || !error.declaration) continue;
    errors.push_back(error);
    broken.insert(error.declaration);
    error.declaration->has_errors = true;
    if (!error.declaration->not_compiled)
      error.declaration->not_compiled = own_excuse(unit, declarations.words(), error);
    if (error.declaration->not_compiled) excused.insert(error.declaration);
  }
  for (std::size_t k = 0; k < excused.size(); ++k) {
    for (Declaration* declaration : broken) {
      if (declaration->not_compiled || !follows_from(declarations.words(), *declaration, *excused[k])) continue;
      declaration->not_compiled = excused[k]->not_compiled;
      excused.insert(declaration);
    }
  }
  std::erase_if(errors, [](const PlacedError& error) { return !error.declaration->not_compiled; });
  return errors;
}

}  // namespace

void excuse_toolkit_errors(const Reading& reading, Declarations& declarations) {
  std::vector<ClangMessage>& messages = reading.messages.held();
  const std::vector<PlacedError> excused = excuse_declarations(reading.unit, declarations, messages);
  for (const PlacedError& error : excused) distrust_declarations_at(reading.unit, *error.declaration, error.where);
  const std::vector<Diagnostic> unknown = find_unknown_names(reading, declarations, excused);
  std::erase_if(messages, [&](const ClangMessage& message) {
    // The overlay's ending has no line. Its errors are reported as those of --bind.
    const Location& at = message.diagnostic.location;
    const Declaration* declaration = place(declarations, message).declaration;
    return (!at.file.empty() && at.line == 0) || (declaration && declaration->not_compiled);
  });
  for (const Diagnostic& diagnostic : unknown) messages.push_back({diagnostic, 0, false, {}});
}

}  // namespace kbt
