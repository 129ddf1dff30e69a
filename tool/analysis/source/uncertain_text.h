// The text that the real compilers may preprocess in another way than we did, and what that text defines.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/source/survey.h"
#include "analysis/source/unit.h"

namespace kbt {

// An #if on the compiler or the platform is uncertain. So is a file that is included under one, and an #if on a macro
// that is defined under one. Inactive branches have no AST, so this works on tokens.
class UncertainText {
 public:
  UncertainText(const Unit& unit, llvm::ArrayRef<Survey> surveys);

  // Whether an uncertain #if is in or around the text.
  bool overlaps(const Anchor& text) const;
  // A macro in the text that may stand for something else, or null.
  const std::string* macro_in(const Anchor& text) const;
  // Whether some branch may declare an overload or a specialisation of this name.
  bool may_overload(llvm::StringRef name) const { return overloaded_.contains(name.str()); }

 private:
  void each_raw_token(const Anchor& text, llvm::function_ref<void(const clang::Token&)> visit) const;
  const std::string* first_mentioned(const Anchor& text, const std::set<std::string>& names) const;
  void spread(SourceFile& file, const Survey& survey);
  void add_groups_on_switches(SourceFile& file);
  void find_overloads(SourceFile& file, Span group);

  const Unit& unit_;
  llvm::ArrayRef<Survey> surveys_;
  std::map<const SourceFile*, std::set<Span>> groups_;
  std::set<std::string> macros_;    // The macros whose replacement is uncertain, but for hints such as __restrict__.
  std::set<std::string> switches_;  // All of `macros_`, and the macros that may or may not be defined.
  std::set<std::string> overloaded_;
};

}  // namespace kbt
