#include "compile/whole_file.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

namespace kbt {

namespace fs = std::filesystem;

std::string read_whole(const fs::path& file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file.string());
  if (!buffer) throw fs::filesystem_error("cannot read", file, buffer.getError());
  return (*buffer)->getBuffer().str();
}

void write_whole(const fs::path& file, std::string_view bytes, const fs::path& drafts, bool is_executable) {
  const auto old = llvm::MemoryBuffer::getFile(file.string());
  if (old && (*old)->getBuffer() == llvm::StringRef(bytes)) return;

  const fs::path draft = drafts / (file.filename().string() + ".draft");
  int descriptor = -1;
  std::error_code error = llvm::sys::fs::openFileForWrite(draft.string(), descriptor, llvm::sys::fs::CD_CreateAlways,
                                                          llvm::sys::fs::OF_None, is_executable ? 0777 : 0666);
  if (!error) {
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
    out << bytes;
    out.close();
    error = out.error();
    out.clear_error();
  }
  if (!error) fs::rename(draft, file, error);
  if (!error) return;
  std::error_code ignored;
  fs::remove(draft, ignored);
  throw fs::filesystem_error("cannot write", file, error);
}

}  // namespace kbt
