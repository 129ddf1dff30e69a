#include "analysis/signature/spelling.h"

#include <llvm/Support/Regex.h>

namespace kbt {

using namespace clang;

namespace {

std::string spell_tag(const ASTContext& ast, const TagDecl& tag) {
  const TypedefNameDecl* alias = tag.getTypedefNameForAnonDecl();
  std::string text = spell_scope(ast, tag.getDeclContext()) + (alias ? alias->getName() : tag.getName()).str();
  if (const auto* specialization = dyn_cast<ClassTemplateSpecializationDecl>(&tag)) {
    text += spell(ast, specialization->getTemplateArgs().asArray());
  }
  return text;
}

// Clang keeps no typedef in a template argument. There, the host's 64-bit integer was most likely int64_t.
std::string spell_substituted(const ASTContext& ast, QualType type) {
  const std::string qualifier = type.isConstQualified() ? "const " : "";
  const QualType plain = type.getCanonicalType().getUnqualifiedType();
  const bool is_long = ast.getTargetInfo().getInt64Type() == TargetInfo::SignedLong;
  if (plain == (is_long ? ast.LongTy : ast.LongLongTy)) return qualifier + "std::int64_t";
  if (plain == (is_long ? ast.UnsignedLongTy : ast.UnsignedLongLongTy)) return qualifier + "std::uint64_t";
  return spell(ast, type);
}

void spell_argument(const ASTContext& ast, const TemplateArgument& argument, std::vector<std::string>& into) {
  if (argument.getKind() == TemplateArgument::Pack) {
    for (const TemplateArgument& element : argument.pack_elements()) spell_argument(ast, element, into);
  } else if (argument.getKind() == TemplateArgument::Type) {
    into.push_back(spell_substituted(ast, argument.getAsType()));
  } else {
    PrintingPolicy policy = ast.getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    llvm::raw_string_ostream out(into.emplace_back());
    argument.print(policy, out, /*IncludeType=*/false);
  }
}

}  // namespace

std::optional<std::string> standard_typedef(QualType type) {
  static const llvm::Regex kNames("^(u?int(8|16|32|64|ptr)|size|ptrdiff)_t$");
  while (const auto* alias = type->getAs<TypedefType>()) {
    const TypedefNameDecl& decl = *alias->getDecl();
    const DeclContext* context = decl.getDeclContext()->getRedeclContext();
    const bool is_systems =
        decl.getASTContext().getSourceManager().isInSystemHeader(decl.getCanonicalDecl()->getLocation());
    if (is_systems && (context->isTranslationUnit() || context->isStdNamespace()) && kNames.match(decl.getName())) {
      return decl.getName().str();
    }
    type = alias->desugar();
  }
  return std::nullopt;
}

std::string spell(const ASTContext& ast, QualType type) {
  const std::string qualifier = type.isConstQualified() ? "const " : "";
  if (const std::optional<std::string> name = standard_typedef(type)) return qualifier + "std::" + *name;
  if (type->isPointerType() && type->getPointeeType()->isObjectType() && !type->getPointeeType()->isArrayType()) {
    const QualType pointee = type->getPointeeType();
    return spell(ast, pointee) + (pointee.isVolatileQualified() ? " volatile*" : "*") +
           (type.isConstQualified() ? " const" : "");
  }
  if (type->isLValueReferenceType()) return spell(ast, type->getPointeeType()) + "&";
  if (const TagDecl* tag = type->getAsTagDecl()) return qualifier + spell_tag(ast, *tag);
  if (type->getAs<SubstTemplateTypeParmType>()) return spell_substituted(ast, type.getCanonicalType());
  const QualType plain = type.getCanonicalType().getUnqualifiedType();
  return qualifier + plain.getAsString(ast.getPrintingPolicy());
}

std::string spell(const ASTContext& ast, ArrayRef<TemplateArgument> arguments) {
  std::vector<std::string> parts;
  for (const TemplateArgument& argument : arguments) spell_argument(ast, argument, parts);
  return "<" + llvm::join(parts, ", ") + ">";
}

std::string spell_scope(const ASTContext& ast, const DeclContext* context) {
  if (context->isTranslationUnit()) return "::";
  if (const auto* tag = dyn_cast<TagDecl>(context)) return spell_tag(ast, *tag) + "::";
  const auto* space = dyn_cast<NamespaceDecl>(context);
  const bool is_written = space && !space->isAnonymousNamespace() && !space->isInline();
  return spell_scope(ast, context->getParent()) + (is_written ? space->getName().str() + "::" : "");
}

std::string plain_name(const std::string& name, const std::string& arguments) {
  static const llvm::Regex kScope("[A-Za-z0-9_]*::");
  std::string text = arguments;
  while (kScope.match(text)) text = kScope.sub("", text);
  llvm::SmallVector<StringRef> words{name};
  llvm::SplitString(text, words, "<>, ()'.*&");
  std::string result;
  for (StringRef word : words) {
    if (!result.empty()) word.consume_back("_t");
    const bool negative = word.consume_front("-");
    result += (result.empty() ? "" : "_") + std::string(negative ? "minus" : "") + word.str();
  }
  return result;
}

QualType written_argument(const ASTContext& ast, QualType type) {
  const auto* specialization = cast<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  const QualType canonical = specialization->getTemplateArgs()[0].getAsType();
  // The outermost alias template comes first, and has what the user wrote.
  for (const auto* written = type->getAs<TemplateSpecializationType>(); written;
       written = written->isTypeAlias() ? written->getAliasedType()->getAs<TemplateSpecializationType>() : nullptr) {
    for (const TemplateArgument& argument : written->template_arguments()) {
      if (argument.getKind() == TemplateArgument::Type && ast.hasSameUnqualifiedType(argument.getAsType(), canonical)) {
        return ast.getQualifiedType(argument.getAsType().getUnqualifiedType(), canonical.getQualifiers());
      }
    }
  }
  return canonical;
}

}  // namespace kbt
