// Stands in for the parts of LLVM that LLD names and that our links never use, so that the packaged tool need not
// carry them. Only cmake/static-tool.cmake compiles this.
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/WindowsManifest/WindowsManifestMerger.h>

// LLD registers every back end, for link-time optimisation. static-tool.cmake sends the calls for unused ones here.
extern "C" void kernelbind_register_nothing() {}

// Merging manifests would need libxml2.
namespace llvm::windows_manifest {

class WindowsManifestMerger::WindowsManifestMergerImpl {};

bool isAvailable() { return false; }

WindowsManifestMerger::WindowsManifestMerger() = default;
WindowsManifestMerger::~WindowsManifestMerger() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static): LLVM declares them.
Error WindowsManifestMerger::merge(MemoryBufferRef /*manifest*/) { return createStringError("no manifest is merged"); }
std::unique_ptr<MemoryBuffer> WindowsManifestMerger::getMergedManifest() { return nullptr; }
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace llvm::windows_manifest
