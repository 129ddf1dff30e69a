#include "driver/installation.h"

#include <llvm/Support/FileSystem.h>

namespace kbt {

Installation find_installation(const char* argv0) {
  static int in_this_program;
  const std::filesystem::path tool = llvm::sys::fs::getMainExecutable(argv0, &in_this_program);
  return {tool.parent_path().parent_path()};
}

}  // namespace kbt
