#include "analysis/values/named_constants.h"

#include <llvm/Support/GlobPattern.h>

#include "analysis/recovery/recovered_types.h"
#include "analysis/signature/spelling.h"
#include "analysis/values/evaluation.h"
#include "analysis/values/macros.h"

namespace kbt {

using namespace clang;

namespace {

// The patterns that select something. One without a * must be obeyed, and the others skip what C# cannot have.
struct Match {
  std::vector<std::string> patterns;
  bool is_exact = false;
};

// A pattern has the last parts of a qualified name, or all of them after a "::".
bool fits_pattern(StringRef qualified, StringRef pattern) {
  const bool is_whole = pattern.consume_front("::");
  llvm::SmallVector<StringRef> names;
  llvm::SmallVector<StringRef> globs;
  qualified.split(names, "::");
  pattern.split(globs, "::");
  if (globs.size() > names.size() || (is_whole && globs.size() < names.size())) return false;
  return llvm::all_of(llvm::zip(llvm::reverse(globs), llvm::reverse(names)), [](const auto& pair) {
    return llvm::cantFail(llvm::GlobPattern::create(std::get<0>(pair))).match(std::get<1>(pair));
  });
}

Match match_name(const Selection& selection, StringRef qualified, bool is_users = true) {
  Match match;
  for (const std::string& pattern : selection.constants) {
    const bool is_exact = !StringRef(pattern).contains('*');
    if (!(is_exact || is_users) || !fits_pattern(qualified, pattern)) continue;
    match.patterns.push_back(pattern);
    match.is_exact |= is_exact;
  }
  return match;
}

// Where a declaration is: `cpp` is as in "ns::limits::", and `prefix` has only the classes, as in "limits_".
struct ConstantScope {
  std::string cpp;
  std::string prefix;

  ConstantScope inside(StringRef type) const { return {cpp + type.str() + "::", prefix + type.str() + "_"}; }
};

StringRef written_name(const TagDecl& tag) {
  return tag.getTypedefNameForAnonDecl() ? tag.getTypedefNameForAnonDecl()->getName() : tag.getName();
}

class ConstantReader {
 public:
  ConstantReader(const Reading& reading, const Selection& selection, Diagnostics& diagnostics)
      : reading_(reading), unit_(reading.unit), selection_(selection), diagnostics_(diagnostics) {}

  Constants run(const std::vector<Macro>& macros) {
    for (const Macro& macro : macros) read_macro(macro);
    each_declaration(unit_, [&](const Decl& decl) {
      // A member that is defined outside its class has been seen there.
      if (decl.getDeclContext()->getRedeclContext()->isFileContext())
        read_declaration(decl, {spell_scope(unit_.ast, decl.getDeclContext()).substr(2), ""});
    });
    result_.types = take_definitions_with_values(unit_, types_);
    return std::move(result_);
  }

 private:
  void read_macro(const Macro& macro) {
    const Match match = match_name(selection_, macro.name, macro.is_users);
    const Constant constant{macro.name, {macro.name, {}, {}, 0, true, "", macro.location}, {}};
    const VarDecl* variable = variable_for(reading_, macro);
    variable ? read_variable(*variable, constant, match) : refuse(constant, match, "it is not one expression");
  }

  void read_declaration(const Decl& decl, const ConstantScope& scope) {
    if (decl.isImplicit() || decl.getAccess() == AS_private || decl.getAccess() == AS_protected) return;
    if (const auto* variable = dyn_cast<VarDecl>(&decl); variable && variable->getIdentifier()) {
      const Constant constant = declare(*variable, scope);
      const Match match = match_name(selection_, constant.cpp);
      if (variable->isFirstDecl() && !match.patterns.empty() && !isa<VarTemplateSpecializationDecl>(variable))
        read_variable(*variable, constant, match);
    }
    const auto* tag = dyn_cast<TagDecl>(&decl);
    if (!tag || !tag->isThisDeclarationADefinition() || isa<ClassTemplateSpecializationDecl>(tag)) return;
    if (const auto* enumeration = dyn_cast<EnumDecl>(tag)) return read_enum(*enumeration, scope);
    if (written_name(*tag).empty()) return;
    for (const Decl* member : tag->decls()) read_declaration(*member, scope.inside(written_name(*tag)));
  }

  // An enum that is selected as a whole has its enumerators in C#, so no pattern selects those again.
  void read_enum(const EnumDecl& decl, const ConstantScope& scope) {
    const QualType type = unit_.ast.getCanonicalTagType(&decl);
    const std::string name = written_name(decl).str();
    const Match whole = name.empty() ? Match() : match_name(selection_, scope.cpp + name);
    if (!whole.patterns.empty()) {
      const auto is_known = [](const EnumConstantDecl* each) { return !rests_on_guess(each->getInitExpr()); };
      const std::optional<Type> imported =
          llvm::all_of(decl.enumerators(), is_known) ? types_.import(type, {}) : std::nullopt;
      if (imported) {
        result_.enums.insert(imported->cpp);
        note_use(whole);
      } else {
        refuse(declare(decl, scope), whole, "C# cannot have its values");
      }
    }
    for (const EnumConstantDecl* enumerator : decl.enumerators()) {
      Constant constant = declare(*enumerator, decl.isScoped() ? scope.inside(name) : scope);
      // C++ lets an enumerator be qualified by its enum, whether that is scoped or not.
      Match match = match_name(selection_, constant.cpp);
      if (match.patterns.empty() && !name.empty())
        match = match_name(selection_, scope.inside(name).cpp + enumerator->getNameAsString());
      if (match.patterns.empty()) continue;
      if (!whole.patterns.empty() && !match.is_exact) {
        note_use(match);
      } else if (decl.isInvalidDecl() || rests_on_guess(enumerator->getInitExpr())) {
        refuse(constant, match, kFromToolkit);
      } else {
        add(std::move(constant), match, APValue(enumerator->getInitVal()), type);
      }
    }
  }

  void read_variable(const VarDecl& decl, const Constant& constant, const Match& match) {
    const VarDecl* variable = nullptr;
    const Expr* initialiser = decl.getAnyInitializer(variable);
    const QualType type = (variable ? variable : &decl)->getType();
    if (!type.isConstant(unit_.ast) || type.isVolatileQualified())
      return refuse(constant, match, "it is not constexpr");
    if (initialiser && (variable->isInvalidDecl() || is_guessed(type) || rests_on_guess(initialiser)))
      return refuse(constant, match, kFromToolkit);
    const APValue* value = initialiser && !initialiser->isValueDependent() ? variable->evaluateValue() : nullptr;
    value ? add(constant, match, *value, type) : refuse(constant, match, "its value is not known at build time");
  }

  Constant declare(const NamedDecl& decl, const ConstantScope& scope) const {
    const std::string name = decl.getNameAsString();
    return {scope.cpp + name,
            {scope.prefix + name, {}, {}, 0, true, unit_.doc(decl), unit_.locate(decl.getLocation())},
            {}};
  }

  // An enum with no name only serves to name numbers. Compilers differ on its sign, so those are ints where they fit.
  QualType as_number_if_unnamed(QualType type) const {
    const EnumDecl* decl = type->getAsEnumDecl();
    if (!decl || !written_name(*decl).empty()) return type;
    return decl->isFixed() ? decl->getIntegerType() : decl->getPromotionType();
  }

  void add(Constant constant, const Match& match, const APValue& value, QualType written) {
    const QualType type = as_number_if_unnamed(written);
    std::optional<Bytes> bytes = text_of(unit_.ast, value, type);
    constant.is_text = bytes.has_value();
    // The trial keeps the parts of a type that fails from being defined.
    Field trial;
    if (!bytes && TypeImporter(unit_).import_elements(type, {}, trial)) bytes = bytes_of(unit_.ast, value, type);
    if (!bytes) {
      return refuse(constant, match,
                    fmt::format("C# has no type for this '{}'", type.getAsString(unit_.ast.getPrintingPolicy())));
    }
    if (!constant.is_text) types_.import_elements(type, {}, constant.declaration);
    constant.value = std::move(*bytes);
    result_.values.push_back(std::move(constant));
    note_use(match);
  }

  void refuse(const Constant& constant, const Match& match, const std::string& why) {
    if (!match.is_exact) return;
    note_use(match);
    diagnostics_.error(Code::unsupported_type, constant.declaration.location,
                       fmt::format("'{}' cannot be a constant in C#, because {}; --constant takes a number, a string, "
                                   "an enum, or a struct or an array of those that is known at build time",
                                   constant.cpp, why));
  }

  void note_use(const Match& match) { result_.patterns.insert(match.patterns.begin(), match.patterns.end()); }

  static constexpr const char* kFromToolkit = "it depends on the CUDA toolkit";

  const Reading& reading_;
  const Unit& unit_;  // What is reported to the unit is dropped.
  const Selection& selection_;
  Diagnostics& diagnostics_;
  TypeImporter types_{unit_};
  Constants result_;
};

// Marks the types that the toolkit's names have left incomplete, as the main reading does.
void distrust_broken_types(const Reading& reading) {
  Declarations declarations(reading.unit, reading.parsed.tokens);
  for (const ClangMessage& message : reading.messages.held()) {
    const Declaration* declaration = message.is_error() ? declarations.at(message.places.front()) : nullptr;
    if (declaration) distrust_declarations_at(reading.unit, *declaration, message.places.front());
  }
}

}  // namespace

Constants read_constants(const Input& input, ParseSetup setup, Diagnostics& diagnostics) {
  if (input.selection.constants.empty()) return {};
  const std::vector<Macro> macros = find_macros(input, setup, [&](StringRef name, bool is_users) {
    return !match_name(input.selection, name, is_users).patterns.empty();
  });
  setup.ending = macro_variables(macros);
  Constants constants;
  Diagnostics ignored;  // The main reading has reported the source's own.
  parse_source(input, setup, ignored, [&](const Reading& reading) {
    if (reading.unit.source.has_host_code) distrust_broken_types(reading);
    constants = ConstantReader(reading, input.selection, diagnostics).run(macros);
  });
  return constants;
}

}  // namespace kbt
