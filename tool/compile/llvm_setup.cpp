#include "compile/llvm_setup.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/TargetSelect.h>

#include <array>
#include <mutex>

namespace kbt {
namespace {

// LLVM's options belong to the process. The -mllvm flags of a command, and those that Clang's driver adds, are not
// read.
constexpr std::array kLlvmOptions{
    "kernelbind",
    // By default libdevice's square root is approximate, and nvcc's is not.
    "-nvvm-reflect-add=__CUDA_PREC_SQRT=1",
    // With -ffp-contract=off, this fuses the products that nvcc does. Clang's -ffp-contract=fast fuses more, which
    // spoils the compensated sums in libdevice.
    "-nvptx-fma-level=2",
    // These give ptxas loops and selects like nvcc's. They reach the CPU's code too, as LLVM has no option for one
    // target.
    "-unroll-partial-threshold=150",
    "-unroll-runtime-epilog=false",
    "-two-entry-phi-node-folding-threshold=8",
};

thread_local std::string fatal_error;

void register_back_ends() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
}

// A back end that meets what it cannot compile ends the run on its thread, and not the process.
void recover_from_fatal_errors() {
  llvm::CrashRecoveryContext::Enable();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    if (!llvm::CrashRecoveryContext::GetCurrent()) llvm::errs() << "kernelbind: error: " << reason << "\n";
    fatal_error = llvm::StringRef(reason).split('\n').first;
    llvm::sys::Process::Exit(1);
  });
}

}  // namespace

void set_up_llvm() {
  static std::once_flag once;
  std::call_once(once, [] {
    register_back_ends();
    recover_from_fatal_errors();
  });
  llvm::cl::ResetAllOptionOccurrences();
  llvm::cl::ParseCommandLineOptions(kLlvmOptions.size(), kLlvmOptions.data());
}

std::string take_fatal_error() { return std::exchange(fatal_error, {}); }

}  // namespace kbt
