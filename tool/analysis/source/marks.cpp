#include "analysis/source/marks.h"

#include <llvm/ADT/StringSwitch.h>

namespace kbt {

using namespace clang;

// Each mark expands to an attribute with one string, as in `annotate("kb::global")`.
Mark mark_at(const Unit& unit, ArrayRef<Token> tokens) {
  if (tokens.size() < 3 || tokens[0].isNot(tok::identifier) || tokens[1].isNot(tok::l_paren) ||
      tokens[2].isNot(tok::string_literal)) {
    return Mark::none;
  }
  const StringRef attribute = tokens[0].getIdentifierInfo()->getName().trim('_');
  const std::string argument = Lexer::getSpelling(tokens[2], unit.sources(), unit.ast.getLangOpts());
  if (attribute == "visibility") return argument == "\"default\"" ? Mark::visibility : Mark::none;
  if (attribute != "annotate") return Mark::none;
  return llvm::StringSwitch<Mark>(StringRef(argument).trim('"'))
      .Case("kb::kernel", Mark::index_kernel)
      .Case("kb::export", Mark::host_function)
      .Case("kb::global", Mark::global_kernel)
      .Case("kb::constant", Mark::constant)
      .Case("kb::dllexport", Mark::dll_export)
      .Default(Mark::none);
}

}  // namespace kbt
