#include "parse/precompiled.h"

#include <clang/Frontend/FrontendActions.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>
#include <fstream>

namespace kbt {
namespace {

std::string hash(const std::vector<std::string>& words) {
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(words, "\n")));
}

}  // namespace

PrecompiledHeader::PrecompiledHeader(const std::string& folder, std::vector<std::string> command,
                                     const std::vector<std::string>& variant)
    : stem_((std::filesystem::absolute(folder) / ("kernel-" + hash(variant))).string()),
      command_(std::move(command)),
      header_("// " + hash({hash(command_), std::filesystem::current_path().string()}) +
              "\n#include <kernelbind/kernel.h>\n") {}

bool PrecompiledHeader::exists() const {
  const auto header = llvm::MemoryBuffer::getFile(stem_ + ".h");
  return header && (*header)->getBuffer() == header_ && llvm::sys::fs::exists(stem_ + ".pch");
}

bool PrecompiledHeader::build() const {
  if (llvm::sys::fs::create_directories(llvm::sys::path::parent_path(stem_)) || llvm::sys::fs::remove(stem_ + ".pch") ||
      !(std::ofstream(stem_ + ".h") << header_ << std::flush)) {
    return false;
  }
  std::vector<std::string> command = command_;
  command.insert(command.end(),
                 {"-fpch-instantiate-templates", "-x", "c++-header", stem_ + ".h", "-o", stem_ + ".pch"});
  const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions());
  clang::tooling::ToolInvocation run(command, std::make_unique<clang::GeneratePCHAction>(), files.get());
  clang::DiagnosticConsumer counter;
  run.setDiagnosticConsumer(&counter);
  return run.run();
}

std::vector<std::string> PrecompiledHeader::flags() const {
  return {"-include-pch", stem_ + ".pch", "-Xclang", "-fmodules-validate-system-headers"};
}

}  // namespace kbt
