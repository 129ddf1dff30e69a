// Macros as constants. The AST has no macros, so each becomes the initialiser of a variable after the source's end.
#pragma once

#include "analysis/source/input.h"

namespace kbt {

struct Macro {
  std::string name;
  Location location;
  bool is_users;
  bool may_be_expression;  // Otherwise it gets no variable, as its text could derail the parser.
};

// The macros that are defined at the source's end and pass the test, in the order of their definitions.
std::vector<Macro> find_macros(const Input& input, const ParseSetup& setup,
                               llvm::function_ref<bool(llvm::StringRef name, bool is_users)> is_wanted);
// The text that declares their variables.
std::string macro_variables(const std::vector<Macro>& macros);
// In a reading of the source with that text: the macro's variable, or null if the macro is not one expression.
const clang::VarDecl* variable_for(const Reading& reading, const Macro& macro);

}  // namespace kbt
