// Imports the types that cross to C#, with the layouts that Clang gives them.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/source/unit.h"

namespace kbt {

// Whether Clang may have lost a field, a base or an enumerator's value. False for null.
bool is_broken(const clang::TagDecl* tag);

class TypeImporter {
 public:
  explicit TypeImporter(const Unit& unit) : unit_(unit) {}

  // Returns the type as C# will see it. If C# cannot pass it, reports why at `where` and returns nothing.
  std::optional<Type> import(clang::QualType type, clang::SourceLocation where);

  // Like `import`, but it takes an array or a std::array too. Fills in the field's type and dimensions.
  bool import_elements(clang::QualType type, clang::SourceLocation where, Field& field);

  // Whether `import` would succeed.
  bool can_import(clang::QualType type) const;
  // Imports a type that C# holds only by a handle.
  Type import_opaque(const clang::TagDecl& tag);

  const std::map<const clang::Decl*, std::optional<Type>>& imported() const { return imported_; }
  const Definition& definition(const Type& type) const;
  // Returns the definitions so far, each after those of its parts.
  std::vector<Definition> take_definitions() { return std::move(definitions_); }

 private:
  Type measure(Type::Kind kind, clang::QualType type) const;
  std::nullopt_t refuse(clang::QualType type, clang::SourceLocation where, const std::string& advice) const;
  std::optional<Type> import_scalar(clang::QualType type, clang::SourceLocation where);
  std::optional<Type> import_vocabulary(clang::QualType type, const clang::CXXRecordDecl& record);
  std::optional<Type> import_enum(clang::QualType type, const clang::EnumDecl& decl);
  std::optional<Type> import_record(clang::QualType type, const clang::CXXRecordDecl& record,
                                    clang::SourceLocation where);
  bool import_fields(const clang::CXXRecordDecl& record, std::int64_t offset, bool accessible, Definition& into);
  bool import_field(clang::QualType type, clang::SourceLocation where, Field field, Definition& into);
  Definition define(Type::Kind kind, clang::QualType type, const clang::TagDecl& tag) const;

  const Unit& unit_;
  std::map<const clang::Decl*, std::optional<Type>> imported_;
  std::map<std::string, int> depths_;  // How deeply each record nests, by Type::cpp.
  std::vector<Definition> definitions_;
  int nesting_ = 0;
};

}  // namespace kbt
