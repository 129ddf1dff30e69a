// Reports the calls in GPU code to functions that have no definition there. PTX is not linked, so otherwise the driver
// would be the first to notice, when the program runs.
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compile/passes/passes.h"

namespace kbt {

void report_undefined_functions(const llvm::Module& module, std::vector<std::vector<Note>>& errors) {
  for (const llvm::Function& function : module) {
    const bool is_drivers = llvm::is_contained({"vprintf", "malloc", "free", "__assertfail"}, function.getName());
    if (!function.isDeclaration() || function.isIntrinsic() || is_drivers || function.use_empty()) continue;
    const std::string message =
        "'" + llvm::demangle(function.getName()) + "' has no definition for the GPU; define it in this source";
    std::vector<Note>& said = errors.emplace_back();
    const auto* call = llvm::dyn_cast<llvm::Instruction>(function.user_back());
    for (const llvm::DILocation* at = call ? call->getDebugLoc().get() : nullptr; at; at = at->getInlinedAt())
      said.push_back({{at->getFilename().str(), at->getLine(), 0, {}}, said.empty() ? message : "called from here"});
    if (said.empty()) said.push_back({{}, message});
  }
}

}  // namespace kbt
