#include "analysis/signature/types.h"

#include <llvm/Support/Regex.h>

#include "analysis/recovery/recovered_types.h"
#include "analysis/signature/spelling.h"
#include "parse/parse.h"

namespace kbt {

using namespace clang;

namespace {

constexpr int kDeepestNesting = 16;
constexpr std::size_t kMostDimensions = 4;
constexpr std::int64_t kLargestStruct = 65535;  // .NET has no arrays of larger ones.
constexpr std::int64_t kLargestAlignment = 64;

Scalar integer(std::int64_t size, bool is_signed) {
  switch (size) {
    case 1:
      return is_signed ? Scalar::i8 : Scalar::u8;
    case 2:
      return is_signed ? Scalar::i16 : Scalar::u16;
    case 4:
      return is_signed ? Scalar::i32 : Scalar::u32;
    default:
      return is_signed ? Scalar::i64 : Scalar::u64;
  }
}

const ClassTemplateSpecializationDecl* as_std_array(QualType type) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && record->isInStdNamespace() && record->getName() == "array" ? record : nullptr;
}

bool is_indexed_number(QualType type) {
  const ClassTemplateSpecializationDecl* indexed = as_kb(type, "indexed");
  const auto* number = indexed ? indexed->getTemplateArgs()[0].getAsType()->getAs<BuiltinType>() : nullptr;
  return number && !number->isBooleanType();
}

std::string name_of(const ASTContext& ast, const TagDecl& tag) {
  const TypedefNameDecl* alias = tag.getTypedefNameForAnonDecl();
  const auto* specialization = dyn_cast<ClassTemplateSpecializationDecl>(&tag);
  return plain_name((alias ? alias->getName() : tag.getName()).str(),
                    specialization ? spell(ast, specialization->getTemplateArgs().asArray()) : "");
}

}  // namespace

bool is_broken(const TagDecl* tag) {
  const auto* record = dyn_cast_or_null<CXXRecordDecl>(tag);
  if (tag && tag->isInvalidDecl()) return true;
  if (!record || !record->hasDefinition()) return false;
  return is_broken(record->getTemplateInstantiationPattern()) ||
         llvm::any_of(record->bases(),
                      [](const CXXBaseSpecifier& base) { return is_broken(base.getType()->getAsTagDecl()); });
}

Type TypeImporter::measure(Type::Kind kind, QualType type) const {
  // The canonical type, because an `aligned` typedef does not survive as a template argument.
  const TypeInfoChars info = unit_.ast.getTypeInfoInChars(type.getCanonicalType());
  return {kind,
          Scalar::i32,
          1,
          spell(unit_.ast, type.getLocalUnqualifiedType()),
          info.Width.getQuantity(),
          info.Align.getQuantity()};
}

std::nullopt_t TypeImporter::refuse(QualType type, SourceLocation where, const std::string& advice) const {
  unit_.error(
      Code::unsupported_type, where,
      fmt::format("'{}' cannot be passed from C#; {}", type.getAsString(unit_.ast.getPrintingPolicy()), advice));
  return std::nullopt;
}

std::optional<Type> TypeImporter::import(QualType type, SourceLocation where) {
  if (type.isVolatileQualified()) return refuse(type, where, "remove 'volatile'");
  if (has_typedef(type, "cudaTextureObject_t") || has_typedef(type, "cudaSurfaceObject_t") || as_texture(type)) {
    return refuse(type, where,
                  "a texture must be a parameter by itself: an object of a __global__ kernel, or else a kb::texture");
  }
  type = type.getUnqualifiedType();
  if (type->isPointerType() || type->isReferenceType() || type->isArrayType() || as_kb(type, "view")) {
    return refuse(type, where,
                  nesting_ > 0 ? "pass the data as a kb::view parameter, and keep an offset into it here"
                               : "use kb::view<T> for an array, and a struct for a fixed group of values");
  }
  complete_type(unit_.sema, type, where);
  const bool is_unknown = is_broken(type->getAsTagDecl()) || type->containsErrors() || is_guessed(type);
  if (is_unknown) return refuse(type, where, "it is made of a type of the CUDA toolkit");
  if (type->isStdByteType()) {
    Type byte = measure(Type::Kind::scalar, type);
    byte.scalar = Scalar::u8;
    return byte;
  }
  const TagDecl* tag = type->getAsTagDecl();
  if (!tag) return import_scalar(type, where);
  if (!tag->getDefinition()) return refuse(type, where, "it is not defined in this source");
  tag = tag->getDefinition();
  if (!tag->getIdentifier() && !tag->getTypedefNameForAnonDecl()) return refuse(type, where, "give it a name");

  if (const auto found = imported_.find(tag); found != imported_.end()) return found->second;
  const auto* record = dyn_cast<CXXRecordDecl>(tag);
  if (record && !unit_.is_users(*record) && !as_std_array(type) && !is_indexed_number(type)) {
    if (std::optional<Type> known = import_vocabulary(type, *record)) return known;
    if (!unit_.is_ours(*record) || !record->getName().starts_with("__")) {
      return refuse(type, where, "use a kb::view for a sequence, or a struct of your own");
    }
  }
  // Canonical, so that every typedef of the type gives it one name.
  const QualType canonical = type.getCanonicalType();
  return imported_[tag] =
             record ? import_record(canonical, *record, where) : import_enum(canonical, *cast<EnumDecl>(tag));
}

bool TypeImporter::can_import(QualType type) const {
  Diagnostics ignored;
  const Unit trial = unit_.reporting_to(ignored);
  return TypeImporter(trial).import(type, {}).has_value();
}

Type TypeImporter::import_opaque(const TagDecl& tag) {
  const std::string cpp = spell(unit_.ast, unit_.ast.getCanonicalTagType(&tag));
  const Type type{Type::Kind::opaque, Scalar::usize, 1, cpp, 0, 0};
  if (llvm::none_of(definitions_, [&](const Definition& known) { return known.type.cpp == cpp; })) {
    definitions_.push_back({type,
                            name_of(unit_.ast, tag),
                            {},
                            {},
                            unit_.is_users(tag) ? unit_.doc(tag) : "",
                            unit_.locate(tag.getLocation())});
  }
  return type;
}

const Definition& TypeImporter::definition(const Type& type) const {
  return *llvm::find_if(definitions_, [&](const Definition& known) { return known.type.cpp == type.cpp; });
}

std::optional<Type> TypeImporter::import_scalar(QualType type, SourceLocation where) {
  const auto* builtin = type->getAs<BuiltinType>();
  const bool is_float =
      builtin && (builtin->getKind() == BuiltinType::Float || builtin->getKind() == BuiltinType::Double);
  if (!builtin || !(is_float || (builtin->isInteger() && unit_.ast.getTypeSize(type) <= 64))) {
    return refuse(type, where, "use bool, an integer of up to 64 bits, __half, float or double");
  }
  Type result = measure(Type::Kind::scalar, type);
  const std::string name = standard_typedef(type).value_or("");
  if (is_float) {
    result.scalar = result.size == 4 ? Scalar::f32 : Scalar::f64;
  } else if (type->isBooleanType()) {
    result.scalar = Scalar::boolean;
  } else if (name == "size_t" || name == "uintptr_t") {
    result.scalar = Scalar::usize;
  } else if (name == "ptrdiff_t" || name == "intptr_t") {
    result.scalar = Scalar::isize;
  } else {
    // Plain char is signed on some hosts only, and holds bytes on all.
    result.scalar = integer(result.size, builtin->isSignedInteger() && builtin->getKind() != BuiltinType::Char_S);
  }
  // Windows' own names for a long, such as DWORD, have that width everywhere.
  const auto* alias = type->getAs<TypedefType>();
  const bool is_windows_own = alias && unit_.ast.getTargetInfo().getTriple().isOSWindows() && result.size == 4 &&
                              unit_.ast.getSourceManager().isInSystemHeader(alias->getDecl()->getLocation());
  if (where.isValid() && !is_windows_own &&
      (result.cpp == "long" || result.cpp == "unsigned long" || result.cpp == "wchar_t")) {
    unit_.diagnostics.warning(
        Code::unportable_type, unit_.locate(where),
        fmt::format("'{}' has {} bits on this target, but not on all; use std::{}int{}_t", result.cpp, result.size * 8,
                    builtin->isSignedInteger() ? "" : "u", result.size * 8));
  }
  return result;
}

std::optional<Type> TypeImporter::import_vocabulary(QualType type, const CXXRecordDecl& record) {
  static const llvm::Regex kVector("^(u?(char|short|int|long|longlong)|float|double)[1-4](_[0-9]+a)?$|^dim3$");
  if (!unit_.is_ours(record)) return std::nullopt;
  Type result = measure(Type::Kind::scalar, type.getCanonicalType());
  if (record.getName() == "__half" || record.getName() == "__nv_bfloat16") {
    result.scalar = record.getName() == "__half" ? Scalar::f16 : Scalar::bf16;
    return result;
  }
  const auto* generic =
      has_annotation(record, "kb::vector") ? dyn_cast<ClassTemplateSpecializationDecl>(&record) : nullptr;
  if (!generic && !kVector.match(record.getName())) return std::nullopt;
  const QualType number = generic ? generic->getTemplateArgs()[0].getAsType() : record.field_begin()->getType();
  const std::optional<Type> component = import_scalar(number->isRecordType() ? unit_.ast.FloatTy : number, {});
  if (!component) return std::nullopt;
  result.scalar = component->scalar;
  result.components = static_cast<int>(result.size / component->size);
  if (result.components > 1) result.kind = Type::Kind::vector;
  return result;
}

Definition TypeImporter::define(Type::Kind kind, QualType type, const TagDecl& tag) const {
  const TypedefNameDecl* alias = tag.getTypedefNameForAnonDecl();
  Definition definition;
  definition.type = measure(kind, type);
  definition.name = name_of(unit_.ast, tag);
  if (unit_.is_users(tag)) definition.doc = unit_.doc(alias ? static_cast<const Decl&>(*alias) : tag);
  definition.location = unit_.locate(alias ? alias->getLocation() : tag.getLocation());
  return definition;
}

std::optional<Type> TypeImporter::import_enum(QualType type, const EnumDecl& decl) {
  const std::optional<Type> base =
      import_scalar(decl.getIntegerType(), decl.isFixed() ? decl.getLocation() : SourceLocation());
  if (!base) return std::nullopt;
  Definition definition = define(Type::Kind::enumeration, type, decl);
  // With no declared base, compilers differ on the sign. Signed, wherever that holds the values, is the same on all.
  const bool is_signed = decl.isFixed() ? decl.getIntegerType()->isSignedIntegerType()
                                        : decl.getNumPositiveBits() < static_cast<unsigned>(base->size) * 8;
  definition.type.scalar = integer(base->size, is_signed);
  for (const EnumConstantDecl* constant : decl.enumerators()) {
    definition.enumerators.push_back({constant->getNameAsString(), llvm::toString(constant->getInitVal(), 10),
                                      unit_.doc(*constant), unit_.locate(constant->getLocation())});
  }
  return definitions_.emplace_back(std::move(definition)).type;
}

std::optional<Type> TypeImporter::import_record(QualType type, const CXXRecordDecl& record, SourceLocation where) {
  const auto past_limit = [&](const std::string& what) {
    unit_.error(Code::past_limit, unit_.is_users(record) ? record.getLocation() : where, what);
    return std::nullopt;
  };
  const std::string too_deep = fmt::format("structs are nested more than {} deep here; flatten them", kDeepestNesting);
  if (nesting_ == kDeepestNesting) return past_limit(too_deep);
  if (record.isDynamicClass())
    return refuse(type, where, "remove its virtual functions and bases, and switch on an enum field");
  if (!record.isTriviallyCopyable()) {
    return refuse(type, where,
                  "it must be trivially copyable: give it plain fields, and no destructor or copy operations");
  }
  Definition definition = define(Type::Kind::record, type, record);
  if (definition.type.size > kLargestStruct) {
    return past_limit(fmt::format("'{}' has {} bytes, and the limit is {}; pass its arrays as views", definition.name,
                                  definition.type.size, kLargestStruct));
  }
  if (definition.type.alignment > kLargestAlignment) {
    return past_limit(fmt::format("'{}' is aligned to {} bytes, and the limit is {}", definition.name,
                                  definition.type.alignment, kLargestAlignment));
  }

  ++nesting_;
  const bool complete =
      as_std_array(type) ? import_field(type, where, {"items", {}, {}, 0, false, {}, unit_.locate(where)}, definition)
                         : import_fields(record, 0, true, definition);
  --nesting_;
  if (!complete) return std::nullopt;
  if (is_indexed_number(type)) definition.type.scalar = definition.fields[0].type.scalar;
  int& depth = depths_[definition.type.cpp] = 1;
  for (const Field& field : definition.fields) depth = std::max(depth, depths_[field.type.cpp] + 1);
  if (depth > kDeepestNesting) return past_limit(too_deep);
  return definitions_.emplace_back(std::move(definition)).type;
}

// Bases and anonymous members become fields of the struct itself.
bool TypeImporter::import_fields(const CXXRecordDecl& record, std::int64_t offset, bool accessible, Definition& into) {
  const ASTRecordLayout& layout = unit_.ast.getASTRecordLayout(&record);
  bool complete = true;
  for (const CXXBaseSpecifier& base : record.bases()) {
    const CXXRecordDecl* parent = base.getType()->getAsCXXRecordDecl();
    complete &= import_fields(*parent, offset + layout.getBaseClassOffset(parent).getQuantity(),
                              accessible && base.getAccessSpecifier() == AS_public, into);
  }
  for (const FieldDecl* field : record.fields()) {
    const std::int64_t at = offset + static_cast<std::int64_t>(layout.getFieldOffset(field->getFieldIndex()) / 8);
    const bool is_public = accessible && field->getAccess() == AS_public;
    if (field->isBitField()) {
      unit_.error(Code::unsupported_type, field->getLocation(),
                  "a bit-field cannot be passed from C#, because compilers lay them out differently; use a whole "
                  "integer and masks");
      complete = false;
    } else if (field->isMutable()) {
      unit_.error(
          Code::unsupported_type, field->getLocation(),
          "a mutable field cannot be passed from C#, because what is const is not copied back; remove 'mutable'");
      complete = false;
    } else if (field->isAnonymousStructOrUnion()) {
      complete &= import_fields(*field->getType()->getAsCXXRecordDecl(), at, is_public, into);
    } else if (!field->isZeroSize(unit_.ast)) {
      const std::string doc = unit_.is_users(*field) ? unit_.doc(*field) : "";
      complete &= import_field(
          field->getType(), field->getLocation(),
          {field->getNameAsString(), {}, {}, at, is_public, doc, unit_.locate(field->getLocation())}, into);
    }
  }
  return complete;
}

bool TypeImporter::import_field(QualType type, SourceLocation where, Field field, Definition& into) {
  if (!import_elements(type, where, field)) return false;
  into.fields.push_back(std::move(field));
  return true;
}

bool TypeImporter::import_elements(QualType type, SourceLocation where, Field& field) {
  for (;;) {
    if (const ConstantArrayType* array = unit_.ast.getAsConstantArrayType(type)) {
      field.dimensions.push_back(array->getSExtSize());
      type = array->getElementType();
    } else if (const ClassTemplateSpecializationDecl* wrapper = as_std_array(type)) {
      field.dimensions.push_back(wrapper->getTemplateArgs()[1].getAsIntegral().getSExtValue());
      type = written_argument(unit_.ast, type);
    } else {
      break;
    }
  }
  if (field.dimensions.size() > kMostDimensions || llvm::is_contained(field.dimensions, 0)) {
    unit_.error(Code::past_limit, where,
                fmt::format("an array must have 1 to {} dimensions, none of them empty", kMostDimensions));
    return false;
  }
  const std::optional<Type> element = import(type, where);
  if (element) field.type = *element;
  return element.has_value();
}

}  // namespace kbt
