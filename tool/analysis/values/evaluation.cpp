#include "analysis/values/evaluation.h"

#include <llvm/Support/JSON.h>

#include "analysis/recovery/recovered_types.h"
#include "parse/parse.h"

namespace kbt {

using namespace clang;

namespace {

const APValue& element_of(const APValue& array, unsigned k) {
  return k < array.getArrayInitializedElts() ? array.getArrayInitializedElt(k) : array.getArrayFiller();
}

// Every target is little-endian.
bool store_number(const llvm::APInt& number, llvm::MutableArrayRef<std::uint8_t> into) {
  const llvm::APInt whole = number.zextOrTrunc(static_cast<unsigned>(into.size()) * 8);
  for (unsigned k = 0; k < into.size(); ++k)
    into[k] = static_cast<std::uint8_t>(whole.extractBitsAsZExtValue(8, k * 8));
  return true;
}

// `into` starts where the value does, and may go on after it.
bool store_value(const ASTContext& ast, const APValue& value, QualType type, llvm::MutableArrayRef<std::uint8_t> into) {
  const auto size_of = [&](QualType each) { return ast.getTypeSizeInChars(each).getQuantity(); };
  const auto store_field = [&](const FieldDecl& field, const APValue& part) {
    return store_value(ast, part, field.getType(), into.drop_front(ast.getFieldOffset(&field) / 8));
  };
  if (value.isInt()) return store_number(value.getInt(), into.take_front(size_of(type)));
  if (value.isFloat()) return store_number(value.getFloat().bitcastToAPInt(), into.take_front(size_of(type)));
  if (value.isUnion()) return !value.getUnionField() || store_field(*value.getUnionField(), value.getUnionValue());
  if (value.isArray()) {
    const QualType element = ast.getAsArrayType(type)->getElementType();
    return llvm::all_of(llvm::seq(value.getArraySize()), [&](unsigned k) {
      return store_value(ast, element_of(value, k), element, into.drop_front(k * size_of(element)));
    });
  }
  if (!value.isStruct()) return false;
  const CXXRecordDecl& record = *type->getAsCXXRecordDecl();
  for (const auto& [k, base] : llvm::enumerate(record.bases())) {
    const CharUnits offset = ast.getASTRecordLayout(&record).getBaseClassOffset(base.getType()->getAsCXXRecordDecl());
    if (!store_value(ast, value.getStructBase(k), base.getType(), into.drop_front(offset.getQuantity()))) return false;
  }
  return llvm::all_of(record.fields(), [&](const FieldDecl* field) {
    return store_field(*field, value.getStructField(field->getFieldIndex()));
  });
}

bool is_character(QualType type) {
  return type->isSpecificBuiltinType(BuiltinType::Char_S) || type->isSpecificBuiltinType(BuiltinType::Char_U) ||
         type->isChar8Type();
}

// What a pointer to characters points at, up to the end of its literal or its constant array.
std::optional<std::string> characters_at(const ASTContext& ast, const APValue& pointer) {
  if (!pointer.isLValue()) return std::nullopt;
  const auto offset = static_cast<std::size_t>(pointer.getLValueOffset().getQuantity());
  if (const auto* literal = dyn_cast_or_null<StringLiteral>(pointer.getLValueBase().dyn_cast<const Expr*>()))
    return literal->getBytes().substr(offset).str() + '\0';
  const auto* array = dyn_cast_or_null<VarDecl>(pointer.getLValueBase().dyn_cast<const ValueDecl*>());
  if (!array || !array->isUsableInConstantExpressions(ast)) return std::nullopt;
  const APValue* value = array->getInitializingDeclaration()->evaluateValue();
  const std::optional<Bytes> bytes = value ? bytes_of(ast, *value, array->getType()) : std::nullopt;
  return bytes ? std::optional(llvm::toStringRef(*bytes).substr(offset).str()) : std::nullopt;
}

std::optional<std::string> characters_of(const ASTContext& ast, const APValue& value, QualType type) {
  if (type->isPointerType() && is_character(type->getPointeeType())) {
    const std::optional<std::string> rest = characters_at(ast, value);
    return rest ? std::optional(rest->substr(0, rest->find('\0'))) : std::nullopt;
  }
  if (const ArrayType* array = ast.getAsArrayType(type); array && is_character(array->getElementType())) {
    const Bytes bytes = bytes_of(ast, value, type).value_or(Bytes());
    const StringRef all = llvm::toStringRef(bytes);
    return !all.empty() && all.find('\0') == all.size() - 1 ? std::optional(all.drop_back().str()) : std::nullopt;
  }
  const auto* view = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!view || !view->isInStdNamespace() || view->getName() != "basic_string_view" ||
      !is_character(view->getTemplateArgs()[0].getAsType()) || value.getStructNumFields() != 2) {
    return std::nullopt;
  }
  // Standard libraries differ in the order of the pointer and the length.
  const unsigned length = value.getStructField(0).isInt() ? 0 : 1;
  const std::optional<std::string> rest = characters_at(ast, value.getStructField(1 - length));
  return rest ? std::optional(rest->substr(0, value.getStructField(length).getInt().getZExtValue())) : std::nullopt;
}

// Follows an expression through the constants and the functions that it names.
class GuessFinder {
 public:
  bool finds_in(const Stmt* statement) {
    return any_part(statement, [&](const Stmt& part) { return is_guess(part); });
  }

 private:
  bool finds_in(QualType type) {
    if (type.isNull()) return false;
    if (is_guessed(type)) return true;
    const TagDecl* tag = type->getBaseElementTypeUnsafe()->getAsTagDecl();
    if (!tag || !seen_.insert(tag).second) return false;
    const auto* record = dyn_cast<RecordDecl>(tag);
    return is_broken(tag) || (record && llvm::any_of(record->fields(), [&](const FieldDecl* field) {
                                return finds_in(field->getType());
                              }));
  }

  bool finds_in(const ValueDecl* decl) {
    if (!decl || !seen_.insert(decl).second) return false;
    if (decl->isInvalidDecl() || finds_in(decl->getType())) return true;
    if (const auto* variable = dyn_cast<VarDecl>(decl)) return finds_in(variable->getAnyInitializer());
    if (const auto* enumerator = dyn_cast<EnumConstantDecl>(decl)) return finds_in(enumerator->getInitExpr());
    const auto* function = dyn_cast<FunctionDecl>(decl);
    return function && llvm::any_of(code_of(*function), [&](const Stmt* code) { return finds_in(code); });
  }

  bool is_guess(const Stmt& part) {
    const auto* expression = dyn_cast<Expr>(&part);
    if (expression && (expression->containsErrors() || finds_in(expression->getType()))) return true;
    if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(&part)) return finds_in(size->getTypeOfArgument());
    if (const auto* offset = dyn_cast<OffsetOfExpr>(&part)) return finds_in(offset->getTypeSourceInfo()->getType());
    if (const auto* name = dyn_cast<DeclRefExpr>(&part)) return finds_in(name->getDecl());
    if (const auto* member = dyn_cast<MemberExpr>(&part)) return finds_in(member->getMemberDecl());
    if (const auto* creation = dyn_cast<CXXConstructExpr>(&part)) return finds_in(creation->getConstructor());
    if (const auto* initialiser = dyn_cast<CXXDefaultInitExpr>(&part)) return finds_in(initialiser->getExpr());
    const auto* argument = dyn_cast<CXXDefaultArgExpr>(&part);
    return argument && finds_in(argument->getExpr());
  }

  llvm::SmallPtrSet<const Decl*, 16> seen_;
};

// Whether the user has given the type, or any part of it, a member initialiser or a default constructor.
bool has_initialisers(const Unit& unit, QualType type) {
  const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record) return false;
  if (unit.is_users(*record) && (record->hasInClassInitializer() || record->hasUserProvidedDefaultConstructor()))
    return true;
  const auto in_base = [&](const CXXBaseSpecifier& base) { return has_initialisers(unit, base.getType()); };
  const auto in_field = [&](const FieldDecl* field) { return has_initialisers(unit, field->getType()); };
  return llvm::any_of(record->bases(), in_base) || llvm::any_of(record->fields(), in_field);
}

std::optional<Bytes> initial_value_of(const Unit& unit, const TagDecl& tag) {
  const QualType type = unit.ast.getCanonicalTagType(&tag);
  const Expr* creation = has_initialisers(unit, type) ? value_initialise(unit.sema, type, tag.getLocation()) : nullptr;
  Expr::EvalResult result;
  if (!creation || rests_on_guess(creation) || !creation->EvaluateAsRValue(result, unit.ast) || result.HasSideEffects)
    return std::nullopt;
  return bytes_of(unit.ast, result.Val, type);
}

}  // namespace

std::optional<Bytes> bytes_of(const ASTContext& ast, const APValue& value, QualType type) {
  Bytes bytes(ast.getTypeSizeInChars(type).getQuantity());
  return store_value(ast, value, type, bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

std::optional<Bytes> text_of(const ASTContext& ast, const APValue& value, QualType type) {
  const std::optional<std::string> text = characters_of(ast, value, type);
  return text && llvm::json::isUTF8(*text) ? std::optional(Bytes(text->begin(), text->end())) : std::nullopt;
}

bool rests_on_guess(const Expr* expression) { return GuessFinder().finds_in(expression); }

std::vector<Definition> take_definitions_with_values(const Unit& unit, TypeImporter& types) {
  std::map<std::string, const TagDecl*> tags;
  for (const auto& [decl, type] : types.imported()) {
    if (type && type->kind == Type::Kind::record) tags.emplace(type->cpp, cast<TagDecl>(decl));
  }
  std::vector<Definition> definitions = types.take_definitions();
  for (Definition& definition : definitions) {
    if (const auto tag = tags.find(definition.type.cpp); tag != tags.end())
      definition.initial_value = initial_value_of(unit, *tag->second);
  }
  return definitions;
}

}  // namespace kbt
