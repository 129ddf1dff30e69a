#include "compile/passes/pipeline.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

#include <functional>

#include "compile/lanes/in_step.h"
#include "compile/lanes/lanes.h"
#include "compile/lanes/polish.h"
#include "compile/passes/passes.h"
#include "compile/passes/short_loops.h"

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

struct EndThreadsAtFailedChecks : llvm::PassInfoMixin<EndThreadsAtFailedChecks> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& /*analyses*/) {
    return end_threads_at_failed_checks(function) ? llvm::PreservedAnalyses::none() : llvm::PreservedAnalyses::all();
  }
};

struct TestRangesBeforeLoops : llvm::PassInfoMixin<TestRangesBeforeLoops> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    if (!function.getParent()->getTargetTriple().isNVPTX()) return llvm::PreservedAnalyses::all();
    analyses.invalidate(function, llvm::LoopSimplifyPass().run(function, analyses));
    const bool has_changed = test_ranges_before_loops(analyses.getResult<llvm::LoopAnalysis>(function),
                                                      analyses.getResult<llvm::DominatorTreeAnalysis>(function),
                                                      analyses.getResult<llvm::ScalarEvolutionAnalysis>(function));
    analyses.invalidate(function, llvm::PreservedAnalyses::none());
    if (has_changed) llvm::SimplifyCFGPass().run(function, analyses);
    return llvm::PreservedAnalyses::none();
  }
};

// About as far as nvcc unrolls.
constexpr std::size_t kMostUnrolledOnGpu = 2000;

}  // namespace

void add_passes(llvm::PassBuilder& builder, std::vector<std::vector<Note>>& errors,
                std::vector<LaneReport>* only_reports) {
  using Level = llvm::OptimizationLevel;
  builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, Level) {
    passes.addPass(ModuleStep(llvm::Triple::x86_64, make_divisions_harmless));
    passes.addPass(ModuleStep(llvm::Triple::x86_64, redirect_managed_variables));
    passes.addPass(ModuleStep(llvm::Triple::x86_64, lanes::forbid_copying_calls));
    passes.addPass(ModuleStep(llvm::Triple::nvptx64, mark_managed_variables));
    passes.addPass(ModuleStep(llvm::Triple::nvptx64, move_tables_to_global_memory));
    passes.addPass(ModuleStep(llvm::Triple::nvptx64, make_device_functions_private));
  });
  // Locals are in registers by now, and nothing has been inlined or copied.
  builder.registerPipelineEarlySimplificationEPCallback(
      [=](llvm::ModulePassManager& passes, Level level, llvm::ThinOrFullLTOPhase) {
        passes.addPass(ModuleStep(llvm::Triple::x86_64, lanes::allow_copying_calls));
        passes.addPass(ModuleStep(llvm::Triple::x86_64, [=](llvm::Module& module) {
          std::vector<LaneReport> reports = run_threads_as_lanes(module, /*is_optimised=*/level != Level::O0);
          if (!only_reports) return;
          *only_reports = std::move(reports);
          for (llvm::Function& function : module) function.deleteBody();
        }));
        passes.addPass(llvm::GlobalDCEPass());
      });
  lanes::add_polish(builder);
  // A kernel has its helpers in it by now, and is about to be simplified.
  builder.registerCGSCCOptimizerLateEPCallback([](llvm::CGSCCPassManager& passes, Level) {
    passes.addPass(llvm::createCGSCCToFunctionPassAdaptor(EndThreadsAtFailedChecks()));
  });
  builder.registerLateLoopOptimizationsEPCallback([](llvm::LoopPassManager& passes, Level) {
    passes.addPass(UnrollShortLoops(llvm::Triple::nvptx64, kMostUnrolledOnGpu));
  });
  builder.registerVectorizerStartEPCallback(
      [](llvm::FunctionPassManager& passes, Level) { passes.addPass(TestRangesBeforeLoops()); });
  // After inlining, when a call is in the function whose instruction set it will have.
  builder.registerOptimizerEarlyEPCallback([](llvm::ModulePassManager& passes, Level level, llvm::ThinOrFullLTOPhase) {
    if (level != Level::O0) passes.addPass(ModuleStep(llvm::Triple::x86_64, offer_vector_math));
  });
  builder.registerOptimizerLastEPCallback([&](llvm::ModulePassManager& passes, Level, llvm::ThinOrFullLTOPhase) {
    passes.addPass(
        ModuleStep(llvm::Triple::nvptx64, [&](llvm::Module& module) { report_undefined_functions(module, errors); }));
  });
}

}  // namespace kbt
