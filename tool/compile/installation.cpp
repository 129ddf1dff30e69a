#include "compile/installation.h"

#include <llvm/Support/FileSystem.h>

namespace kbt {

bool Installation::has_built_in_compiler() const {
  return KERNELBIND_HAS_CARRIED && std::filesystem::exists(carried());
}

std::vector<std::string> Installation::carried_header_flags() const {
  return {"--target=x86_64-unknown-linux-gnu",
          "-nostdinc",
          "-isystem" + (carried() / "include/cxx").string(),
          "-isystem" + (carried() / "include/cxx/backward").string(),
          "-isystem" + (clang_resources() / "include").string(),
          "-isystem" + (carried() / "include/c").string()};
}

Installation find_installation(const char* argv0) {
  static int in_this_program;
  const std::filesystem::path tool = llvm::sys::fs::getMainExecutable(argv0, &in_this_program);
  return {tool, tool.parent_path().parent_path()};
}

}  // namespace kbt
