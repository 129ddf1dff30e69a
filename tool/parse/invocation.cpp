#include "parse/invocation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/TargetParser/Triple.h>

#include "parse/program_output.h"

namespace kbt {
namespace {

// What the compiler prints for these arguments; empty if it does not run.
std::string ask_compiler(std::initializer_list<const char*> arguments, Channel channel) {
  const std::string compiler = llvm::sys::Process::GetEnv("CXX").value_or("c++");
  llvm::SmallVector<llvm::StringRef> words{compiler};
  if (!llvm::sys::fs::can_execute(compiler)) {
    words.clear();
    llvm::SplitString(compiler, words);  // As in "ccache g++".
  }
  if (words.empty()) return {};
  std::vector<std::string> command(words.begin(), words.end());
  command.insert(command.end(), arguments.begin(), arguments.end());
  return output_of(command, channel).value_or("");
}

// The report of -v is in the user's language, so the header folders are told by being indented and by existing.
std::vector<std::string> compilers_header_folders() {
  const std::string report = ask_compiler({"-x", "c++", "-E", "-v", "-"}, Channel::errors);
  std::vector<std::string> folders;
  for (const llvm::StringRef line : llvm::split(report, '\n')) {
    if (line.starts_with(' ') && llvm::sys::fs::is_directory(line.trim())) folders.push_back(line.trim().str());
  }
  return folders;
}

// Whether the folder has another compiler's own headers. Clang cannot read the intrinsics there.
bool is_compilers_own(llvm::StringRef directory) {
  return llvm::sys::fs::exists(directory + "/stdarg.h") && llvm::sys::fs::exists(directory + "/unwind.h");
}

}  // namespace

std::vector<std::string> toolchain_flags(const std::string& target, const std::string& resource_directory) {
  const std::string native = llvm::StringRef(ask_compiler({"-dumpmachine"}, Channel::output)).trim().str();
  const llvm::Triple has(llvm::Triple::normalize(native));
  const llvm::Triple wanted(llvm::Triple::normalize(target));
  if (native.empty() || (!target.empty() && (has.getArch() != wanted.getArch() || has.getOS() != wanted.getOS() ||
                                             has.isOSCygMing() != wanted.isOSCygMing()))) {
    // Clang finds MinGW's headers through its compiler.
    const bool lacks_mingw =
        wanted.isOSCygMing() && !llvm::sys::findProgramByName(wanted.getArchName().str() + "-w64-mingw32-g++");
    const bool lacks_own = native.empty() && wanted.isOSLinux() && wanted.getArch() == llvm::Triple::x86_64;
    if (target.empty() || lacks_mingw || lacks_own) return {};
    return {"--target=" + target};
  }

  const std::vector<std::string> folders = compilers_header_folders();
  if (folders.empty()) return {};
  std::vector<std::string> flags = header_flags(folders, resource_directory);
  flags.push_back("--target=" + native);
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
