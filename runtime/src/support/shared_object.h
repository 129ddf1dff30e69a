// A library that the system has loaded into the process: a .so file, or a DLL.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

namespace kbrt {

// Tells one build at a path from another.
struct FileVersion {
  // The hash stays 0 unless `reads` is set. A file that is missing has a version too.
  static FileVersion of(const std::filesystem::path& file, bool reads);
  bool is_that_of(const std::filesystem::path& file) const;

  std::uintmax_t bytes = 0;
  std::int64_t written = 0;
  std::size_t hash = 0;
};

class SharedObject {
 public:
  // Loads a copy of the file, so that the file can be overwritten, and so that the system does not answer with an
  // earlier build from the same path. The libraries that it links are still found beside the file.
  static std::unique_ptr<SharedObject> load_copy(const std::filesystem::path& file);
  // Keeps the library that somebody else has loaded from the file itself. Null if there is none.
  static std::unique_ptr<SharedObject> find(const std::filesystem::path& file);
  // The file of the library that the address is in. Empty if there is none.
  static std::filesystem::path file_at(const void* address);

  SharedObject(const SharedObject&) = delete;
  SharedObject& operator=(const SharedObject&) = delete;
  // A copy is unloaded, and what the runtime kept in its slots (slot.h) is freed.
  ~SharedObject();

  // Returns null if the library has no symbol of that name.
  void* symbol(const char* name) const;

  FileVersion version;  // Of the file that was copied.

 private:
  SharedObject() = default;

  void* handle_ = nullptr;
  std::filesystem::path copy_;  // Empty unless this came from load_copy.
};

// The first two make a path absolute and normal, so that paths can be compared. The third gives its text for messages.
std::filesystem::path full_path(const std::filesystem::path& path);
std::filesystem::path path_from_utf8(const char* text);
std::string to_utf8(const std::filesystem::path& path);

}  // namespace kbrt
