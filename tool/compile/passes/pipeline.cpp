#include "compile/passes/pipeline.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include <functional>

#include "compile/passes/passes.h"

namespace kbt {
namespace {

// Runs a function on the modules of one architecture.
struct ModuleStep : llvm::PassInfoMixin<ModuleStep> {
  ModuleStep(llvm::Triple::ArchType architecture, std::function<void(llvm::Module&)> step)
      : architecture(architecture), step(std::move(step)) {}

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*analyses*/) const {
    if (module.getTargetTriple().getArch() != architecture) return llvm::PreservedAnalyses::all();
    step(module);
    return llvm::PreservedAnalyses::none();
  }

  llvm::Triple::ArchType architecture;
  std::function<void(llvm::Module&)> step;
};

struct KeepLocalsPrivate : llvm::PassInfoMixin<KeepLocalsPrivate> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    keep_locals_private(analyses.getResult<llvm::LoopAnalysis>(function));
    return llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
  }
};

struct UnrollShortLoops : llvm::PassInfoMixin<UnrollShortLoops> {
  static llvm::PreservedAnalyses run(llvm::Loop& loop, llvm::LoopAnalysisManager& /*analyses*/,
                                     llvm::LoopStandardAnalysisResults& results, llvm::LPMUpdater& /*updater*/) {
    if (loop.getHeader()->getModule()->getTargetTriple().isNVPTX()) unroll_short_loops(loop, results.SE);
    return llvm::PreservedAnalyses::all();
  }
};

}  // namespace

void add_passes(llvm::PassBuilder& builder, std::vector<std::vector<Note>>& errors) {
  using Level = llvm::OptimizationLevel;
  builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, Level level) {
    if (level != Level::O0) passes.addPass(ModuleStep(llvm::Triple::x86_64, flatten_fully));
    passes.addPass(ModuleStep(llvm::Triple::nvptx64, move_tables_to_global_memory));
    passes.addPass(ModuleStep(llvm::Triple::nvptx64, make_device_functions_private));
  });
  builder.registerLateLoopOptimizationsEPCallback(
      [](llvm::LoopPassManager& passes, Level) { passes.addPass(UnrollShortLoops()); });
  // After inlining, when a call is in the function whose instruction set it will have.
  builder.registerOptimizerEarlyEPCallback([](llvm::ModulePassManager& passes, Level level, llvm::ThinOrFullLTOPhase) {
    if (level == Level::O0) return;
    passes.addPass(ModuleStep(llvm::Triple::x86_64, offer_vector_math));
    passes.addPass(llvm::createModuleToFunctionPassAdaptor(KeepLocalsPrivate()));
  });
  builder.registerOptimizerLastEPCallback([&](llvm::ModulePassManager& passes, Level, llvm::ThinOrFullLTOPhase) {
    passes.addPass(
        ModuleStep(llvm::Triple::nvptx64, [&](llvm::Module& module) { report_undefined_functions(module, errors); }));
  });
}

}  // namespace kbt
