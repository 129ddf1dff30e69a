// The files as Clang is to see them: with CUDA's syntax respelled, and without any CUDA toolkit, so that the output
// does not depend on which is installed.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <list>
#include <map>
#include <string>

#include "parse/launches.h"

namespace kbt {

// Whether an #include of this name means a header of the CUDA toolkit.
bool is_toolkit_header(llvm::StringRef name);

// The text that some files have once they are repaired. Clang and generated code get it in place of what is stored.
using RepairedFiles = std::map<llvm::sys::fs::UniqueID, std::string>;

class Overlay : public llvm::vfs::ProxyFileSystem {
 public:
  // `ending` is appended to the file `source`.
  Overlay(std::string source, std::string ending, RepairedFiles repaired);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

  // How the text that Clang has at `buffer` was made from its file; null if it is the file's own text.
  const Respelling* respelling(llvm::StringRef buffer) const;

 private:
  // Whether the path is one of the headers of an installed toolkit.
  bool hides(llvm::StringRef path);

  std::string source_;
  std::string ending_;
  RepairedFiles repaired_;
  std::list<Respelling> respellings_;
  llvm::StringMap<bool> has_toolkit_;  // By folder.
};

}  // namespace kbt
