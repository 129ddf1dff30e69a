// An entry's scalar code was optimised before it was widened, and LLVM's full pipeline would spend most of a build on
// doing that again. So entries get a few passes here, and are hidden from the rest.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include "compile/lanes/polish.h"

namespace kbt::lanes {

using namespace llvm;

namespace {

constexpr StringLiteral kWidened = "kernelbind-widened";
// Jumps are threaded first. SimplifyCFG would turn the tests of whether a block was reached into selects.
constexpr StringLiteral kPasses =
    "instsimplify,jump-threading,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,early-cse<memssa>,"
    "loop-mssa(loop-rotate,licm<allowspeculation>),instcombine<no-verify-fixpoint>,simplifycfg";

struct Polish : PassInfoMixin<Polish> {
  explicit Polish(PassBuilder& builder) { cantFail(builder.parsePassPipeline(passes, kPasses)); }

  PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    if (!function.hasFnAttribute(kWidened)) return PreservedAnalyses::all();
    passes.run(function, analyses);
    function.addFnAttr(Attribute::OptimizeNone);
    return PreservedAnalyses::none();
  }

  FunctionPassManager passes;
};

// Takes `optnone` off the entries again. With it, the back end would make a debug build's code.
struct Reveal : PassInfoMixin<Reveal> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager& /*analyses*/) {
    for (Function& function : module) {
      if (function.hasFnAttribute(kWidened)) function.removeFnAttr(Attribute::OptimizeNone);
    }
    return PreservedAnalyses::all();
  }
};

}  // namespace

void mark_for_polish(Function& entry) { entry.addFnAttr(kWidened); }

void add_polish(PassBuilder& builder) {
  builder.registerPipelineEarlySimplificationEPCallback(
      [&](ModulePassManager& passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(createModuleToFunctionPassAdaptor(Polish(builder)));
      });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager& passes, OptimizationLevel, ThinOrFullLTOPhase) { passes.addPass(Reveal()); });
}

}  // namespace kbt::lanes
