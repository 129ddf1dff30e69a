#include "compile/commands.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include "model/microsoft_mode.h"

namespace kbt {
namespace {

std::string system_folder(const std::filesystem::path& folder) { return "-isystem" + folder.string(); }

// Asking for any pass's remarks makes Clang keep each instruction's line, for our passes' messages, without writing
// debug information.
constexpr const char* kKeepLines = "-Rpass=kernelbind";

// The linker makes a PDB from CodeView.
const char* debug_format(const Request& request) {
  return request.platform() == Platform::win_x64 ? "-gcodeview" : "-gdwarf";
}

}  // namespace

Arguments Commands::command(const Arguments& own) const {
  // The parse has reported the warnings about the user's text.
  Arguments all{"clang++",
                "--no-default-config",
                "-resource-dir=" + installation_.clang_resources().string(),
                "-std=c++20",
                "-Wno-everything",
                "-fno-caret-diagnostics",
                "-ftemplate-backtrace-limit=0",
                "-fPIC",
                "-fno-plt",
                "-fvisibility=hidden",
                "-fvisibility-inlines-hidden",
                "-ffunction-sections",
                "-fdata-sections",
                "-fno-strict-aliasing",
                "-fdebug-compilation-dir=" + request_.root().string(),
                "-D_GLIBCXX_NO_ASSERTIONS"};
  // As in the parse: nvcc and GCC let old code get away with these.
  llvm::append_values(all, "-Wno-register", "-Wno-c++11-narrowing", "-Wno-reserved-user-defined-literal");
  // Clang would drop the `if` around the one thread's assignment to a variable that all threads then shuffle, and the
  // path on which a function ends without a result. nvcc keeps both.
  llvm::append_values(all, "-Xclang", "-no-enable-noundef-analysis", "-fno-strict-return");
  if (request_.debug) all.emplace_back("-DKB_DEBUG=1");
  if (!request_.checks.empty()) all.emplace_back(request_.checks == "on" ? "-DKB_CHECKS=1" : "-DKB_CHECKS=0");
  if (request_.platform() == Platform::win_x64) {
    // Without being told, the device side would lay bit-fields out as on Linux.
    all.emplace_back("-mms-bitfields");
    // passes/windows.h finds the vector maths in the sysroot.
    all.push_back("--sysroot=" + installation_.carried(Platform::win_x64).string());
  }
  for (const std::string& change : request_.debug_paths) all.push_back("-fdebug-prefix-map=" + change);
  llvm::append_range(all, own);
  const std::filesystem::path headers = installation_.headers();
  llvm::append_values(all, system_folder(headers), system_folder(headers / "kernelbind/compat"));
  // Generated files have the user's other headers and macros in them.
  for (const std::filesystem::path& folder : request_.folders_of("-isystem")) all.push_back(system_folder(folder));
  llvm::append_range(all, header_flags_);
  all.push_back(system_folder(headers / "kernelbind/amp"));
  return all;
}

Arguments Commands::for_cpu() const {
  Arguments own{"-xc++", "-DKB_LANES=1", "-fno-math-errno", "-fno-trapping-math", kKeepLines};
  // Unlike `fast`, this fuses only what is marked, which lets lanes/simplify.cpp choose for the kernels.
  llvm::append_values(own, "-ffp-contract=fast-honor-pragmas", request_.debug ? "-O0" : "-O3");
  if (request_.debug) llvm::append_values(own, "-g", debug_format(request_), "-fstandalone-debug");
  return command(own);
}

Arguments Commands::for_exports() const {
  Arguments own{"-xc++", "-DKB_LANES=1", request_.debug ? "-g" : "-O2"};
  if (request_.debug) own.emplace_back(debug_format(request_));
  if (request_.cuda != "off") own.emplace_back("-DKB_WITH_CUDA=1");
  return command(own);
}

Arguments Commands::cuda_command(const GpuTarget& target, const Arguments& own) const {
  // The SDK's version chooses how host code calls the runtime for a launch. No toolkit is read.
  // Errors in a function wait until a side needs it, because the host side also reads the CPU's branches of a kernel.
  Arguments all{"-xcuda",
                "-nocudainc",
                "-nocudalib",
                "--cuda-path=/nonexistent",
                "-Xclang",
                "-target-sdk-version=12.0",
                "--cuda-gpu-arch=sm_" + target.name,
                "-fgpu-defer-diag",
                "-DKB_BUILT_IN=1",
                system_folder(installation_.headers() / "kernelbind/built_in"),
                system_folder(installation_.clang_resources() / "include/cuda_wrappers"),
                "-include",
                "kernelbind/built_in/prelude.h"};
  llvm::append_range(all, own);
  return command(all);
}

// Device code is optimised with --debug too, as by nvcc. The line directives are for compute-sanitizer and profilers.
// The back end fuses products and sums by itself: see llvm_setup.cpp.
Arguments Commands::for_device(const GpuTarget& target) const {
  return cuda_command(target, {"--cuda-device-only", "-O3", "-gline-directives-only", "-ffp-contract=off",
                               "-fno-verbose-asm", "--cuda-feature=+ptx" + std::to_string(target.ptx_version),
                               "-Xclang", "-mlink-builtin-bitcode", "-Xclang", installation_.libdevice().string()});
}

Arguments Commands::for_host() const {
  return cuda_command(oldest_gpu_target(), {"--cuda-host-only", "-O2", kKeepLines});
}

bool add_dialect(Arguments& command, const std::string& generated) {
  if (!llvm::StringRef(generated).contains(std::string("\n#include <") + kMicrosoftHeader + ">")) return false;
  llvm::append_range(command, kMicrosoftFlags);
  return true;
}

std::string Commands::for_editors() const {
  llvm::json::Array entries;
  const auto text = [](const std::string& bytes) {
    return llvm::json::isUTF8(bytes) ? bytes : llvm::json::fixUTF8(bytes);
  };
  for (const std::string& source : request_.sources) {
    const std::filesystem::path headers = installation_.headers();
    Arguments all{"clang++", "-std=c++20", system_folder(headers), system_folder(headers / "kernelbind/compat")};
    llvm::append_range(all, request_.flags);
    // An editor's Clang needs the intrinsics of its own version, which it finds by itself.
    for (const std::string& flag : header_flags_) {
      if (flag == system_folder(installation_.clang_resources() / "include")) continue;
      const std::filesystem::path c_library = installation_.carried(request_.platform()) / "include/c";
      const bool is_c_library = flag == system_folder(c_library);
      all.push_back(flag == "-nostdinc" ? "-nostdlibinc" : is_c_library ? "-idirafter" + c_library.string() : flag);
    }
    llvm::append_values(all, system_folder(headers / "kernelbind/amp"), "-xc++", "-c", source);
    entries.emplace_back(llvm::json::Object{{"directory", text(request_.directory.string())},
                                            {"file", text(source)},
                                            {"arguments", llvm::json::Array(llvm::map_range(all, text))}});
  }
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(entries)));
}

}  // namespace kbt
