// The temporary folders from which libraries' copies are loaded (shared_object.h).
#pragma once

#include <filesystem>

namespace kbrt {

// Makes an empty folder whose name this process has never used. The first call also removes the folders that ended
// processes have left. Throws a filesystem_error.
std::filesystem::path make_copy_folder();

// Removes as much of the folder as it can.
void remove_copy_folder(const std::filesystem::path& folder);

}  // namespace kbrt
