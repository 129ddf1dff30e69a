#include "analysis/values/macros.h"

#include <clang/Lex/Preprocessor.h>

namespace kbt {

using namespace clang;

namespace {

std::string variable_name(const Macro& macro) { return "kb_value_of_" + macro.name; }

// Whether the macro, and each that it names, keeps its brackets closed and ends no statement. Macros such as __LINE__
// and __DATE__ fail too, as they have no one value.
bool is_self_contained(const Preprocessor& preprocessor, const MacroInfo& macro,
                       llvm::SmallPtrSetImpl<const MacroInfo*>& seen) {
  if (!seen.insert(&macro).second) return true;
  if (macro.isBuiltinMacro()) return false;
  std::vector<tok::TokenKind> closers;
  for (const Token& token : macro.tokens()) {
    if (token.is(tok::l_paren)) closers.push_back(tok::r_paren);
    if (token.is(tok::l_square)) closers.push_back(tok::r_square);
    if (token.is(tok::l_brace)) closers.push_back(tok::r_brace);
    if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) {
      if (closers.empty() || token.isNot(closers.back())) return false;
      closers.pop_back();
    }
    if (token.is(tok::semi)) return false;
    const IdentifierInfo* name = token.getIdentifierInfo();
    const MacroInfo* inner = name ? preprocessor.getMacroInfo(name) : nullptr;
    if (inner && !is_self_contained(preprocessor, *inner, seen)) return false;
  }
  return closers.empty();
}

// The names that the user's files and options define. kernelbind's own directives are not among them.
std::set<std::string> users_macro_names(const Input& input, const Source& source) {
  std::set<std::string> names;
  for (const SourceFile& file : source.files) names.insert(file.macros.begin(), file.macros.end());
  for (StringRef directive : input.invocation.prelude) {
    if (directive.consume_front("#define ")) names.insert(directive.substr(0, directive.find_first_of(" (")).str());
  }
  return names;
}

}  // namespace

std::vector<Macro> find_macros(const Input& input, const ParseSetup& setup,
                               llvm::function_ref<bool(StringRef name, bool is_users)> is_wanted) {
  std::vector<Macro> macros;
  preprocess_source(input, setup, [&](const Reading& reading) {
    const Preprocessor& preprocessor = reading.parsed.preprocessor;
    const SourceManager& sources = reading.unit.sources();
    const std::set<std::string> users = users_macro_names(input, reading.unit.source);
    std::vector<const IdentifierInfo*> names;
    for (const auto& entry : preprocessor.macros()) names.push_back(entry.first);
    for (const IdentifierInfo* name : names) {
      const MacroInfo* macro = preprocessor.getMacroInfo(name);
      if (!macro) continue;
      const SourceLocation at = macro->getDefinitionLoc();
      const bool is_users = users.contains(name->getName().str()) && at.isValid() && !sources.isInSystemHeader(at);
      if (!is_wanted(name->getName(), is_users)) continue;
      llvm::SmallPtrSet<const MacroInfo*, 8> seen;
      macros.push_back(
          {name->getName().str(), reading.unit.locate(at), is_users,
           macro->isObjectLike() && !macro->tokens_empty() && is_self_contained(preprocessor, *macro, seen)});
    }
  });
  std::ranges::sort(macros, {},
                    [](const Macro& macro) { return std::tie(macro.location.file, macro.location.line, macro.name); });
  return macros;
}

std::string macro_variables(const std::vector<Macro>& macros) {
  std::string text;
  for (const Macro& macro : macros) {
    if (macro.may_be_expression) text += fmt::format("const auto {} = ({});\n", variable_name(macro), macro.name);
  }
  return text;
}

const VarDecl* variable_for(const Reading& reading, const Macro& macro) {
  ASTContext& ast = reading.unit.ast;
  const auto* variable =
      ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(variable_name(macro))).find_first<VarDecl>();
  if (!variable || variable->isInvalidDecl() || !variable->getInit()) return nullptr;
  // Clang recovers from some errors with an expression that the user did not write.
  const SourceManager& sources = reading.unit.sources();
  const auto is_on_its_line = [&](const ClangMessage& message) {
    const SourceLocation at = sources.getExpansionLoc(message.places.front());
    return message.is_error() && at.isValid() && sources.isWrittenInSameFile(at, variable->getLocation()) &&
           sources.getSpellingLineNumber(at) == sources.getSpellingLineNumber(variable->getLocation());
  };
  // In parentheses, a list such as `1, 2` would pass for its last item.
  const auto* list =
      dyn_cast<BinaryOperator>(variable->getInit()->IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts());
  return llvm::any_of(reading.messages.held(), is_on_its_line) || (list && list->isCommaOp()) ? nullptr : variable;
}

}  // namespace kbt
