#include "compile/host_tables.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>

namespace kbt {
namespace {

// Sees each declaration before the code generator does.
class TableUnmarker : public clang::ASTConsumer {
 public:
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* decl : group) unmark(*decl);
    return true;
  }

 private:
  static void unmark(clang::Decl& decl) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl)) {
      for (clang::Decl* inner : llvm::cast<clang::DeclContext>(decl).decls()) unmark(*inner);
    }
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(&decl);
    if (variable && variable->getType().isConstant(decl.getASTContext())) decl.dropAttr<clang::CUDADeviceAttr>();
  }
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> EmitObjectWithTables::CreateASTConsumer(clang::CompilerInstance& compiler,
                                                                            llvm::StringRef file) {
  std::unique_ptr<clang::ASTConsumer> generator = EmitObjAction::CreateASTConsumer(compiler, file);
  if (!generator || !compiler.getLangOpts().CUDA) return generator;
  std::vector<std::unique_ptr<clang::ASTConsumer>> both;
  both.push_back(std::make_unique<TableUnmarker>());
  both.push_back(std::move(generator));
  return std::make_unique<clang::MultiplexConsumer>(std::move(both));
}

}  // namespace kbt
