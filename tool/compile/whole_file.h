// Files that are read in one piece, and written whole or not at all. A failure throws
// std::filesystem::filesystem_error.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kbt {

std::string read_whole(const std::filesystem::path& file);

// Writes a draft in the folder `drafts`, and renames it. A file that has these bytes already is left alone.
void write_whole(const std::filesystem::path& file, std::string_view bytes, const std::filesystem::path& drafts,
                 bool is_executable = false);

}  // namespace kbt
