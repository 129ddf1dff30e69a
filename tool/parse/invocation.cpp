#include "parse/invocation.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/TargetParser/Triple.h>

#include <unistd.h>

#include <optional>

namespace kbt {
namespace {

// What GCC and Clang print about themselves for -v; empty if the compiler does not run.
std::string ask_compiler() {
  const std::string command = llvm::sys::Process::GetEnv("CXX").value_or("c++");
  llvm::SmallVector<llvm::StringRef> arguments{command};
  if (!llvm::sys::fs::can_execute(command)) {
    arguments.clear();
    llvm::SplitString(command, arguments);  // As in "ccache g++".
  }
  if (arguments.empty()) return {};
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(arguments[0]);
  llvm::SmallString<128> report;
  if (!program || llvm::sys::fs::createTemporaryFile("kernelbind", "txt", report)) return {};
  const llvm::FileRemover remover(report);

  arguments.append({"-x", "c++", "-E", "-v", "-"});
  const std::optional<llvm::StringRef> redirects[] = {"", "", report.str()};
  llvm::SmallVector<llvm::StringRef> environment{"LC_ALL=C"};  // The report is read in English.
  for (char** variable = environ; *variable; ++variable) {
    if (!llvm::StringRef(*variable).starts_with("LC_ALL=")) environment.push_back(*variable);
  }
  if (llvm::sys::ExecuteAndWait(*program, arguments, llvm::ArrayRef(environment), redirects) != 0) return {};
  const auto text = llvm::MemoryBuffer::getFile(report, /*IsText=*/true);
  return text ? (*text)->getBuffer().str() : "";
}

// Its intrinsics are written for that compiler alone.
bool is_compilers_own(llvm::StringRef directory) {
  return llvm::sys::fs::exists(directory + "/stdarg.h") && llvm::sys::fs::exists(directory + "/unwind.h");
}

}  // namespace

std::vector<std::string> toolchain_flags(const std::string& target, const std::string& resource_directory) {
  const std::string report = ask_compiler();
  const llvm::StringRef native = llvm::StringRef(report).split("Target: ").second.split('\n').first.trim();
  const llvm::Triple has(llvm::Triple::normalize(native));
  const llvm::Triple wanted(llvm::Triple::normalize(target));
  if (native.empty() || (!target.empty() && (has.getArch() != wanted.getArch() || has.getOS() != wanted.getOS() ||
                                             has.isOSCygMing() != wanted.isOSCygMing()))) {
    // Clang finds MinGW's headers through its compiler.
    const bool lacks_mingw =
        wanted.isOSCygMing() && !llvm::sys::findProgramByName(wanted.getArchName().str() + "-w64-mingw32-g++");
    if (target.empty() || lacks_mingw) return {};
    return {"--target=" + target};
  }

  const llvm::StringRef list =
      llvm::StringRef(report).split("#include <...> search starts here:").second.split("End of search list.").first;
  std::vector<std::string> directories;
  for (const llvm::StringRef line : llvm::split(list, '\n')) {
    if (!line.trim().empty()) directories.push_back(line.trim().str());
  }
  std::vector<std::string> flags = header_flags(directories, resource_directory);
  flags.push_back("--target=" + native.str());
  return flags;
}

std::vector<std::string> header_flags(const std::vector<std::string>& directories,
                                      const std::string& resource_directory) {
  std::vector<std::string> flags{"-nostdinc"};
  for (const std::string& directory : directories)
    flags.push_back("-isystem" + (is_compilers_own(directory) ? resource_directory + "/include" : directory));
  return flags;
}

}  // namespace kbt
