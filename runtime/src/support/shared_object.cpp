#include "support/shared_object.h"

#include <algorithm>
#include <fstream>

#include "support/copy_folder.h"
#include "support/error.h"
#include "support/slot.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <link.h>
#endif

namespace kbrt {
namespace {

namespace fs = std::filesystem;

Error cannot_load(const fs::path& file, const std::string& why) {
  return {KB_ERROR_UNAVAILABLE, "cannot load '" + to_utf8(file) + "': " + why};
}

// Empty if the file cannot be read.
std::string contents_of(const fs::path& file) {
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(file, failure);
  std::string bytes(failure ? 0 : size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) bytes.clear();
  return bytes;
}

#ifdef _WIN32

// MinGW's last_write_time has whole seconds, in which a library can be replaced.
std::int64_t time_written(const fs::path& file) {
  WIN32_FILE_ATTRIBUTE_DATA facts{};
  GetFileAttributesExW(file.c_str(), GetFileExInfoStandard, &facts);
  return std::int64_t{facts.ftLastWriteTime.dwHighDateTime} << 32 | facts.ftLastWriteTime.dwLowDateTime;
}

// Windows checks a DLL's length itself.
bool is_cut_short(const std::string& /*bytes*/) { return false; }

void* open_copy(const fs::path& copy, const fs::path& file) {
  // By default Windows shows a message box for a damaged DLL, and waits until somebody closes it.
  const DWORD error_mode = GetThreadErrorMode();
  SetThreadErrorMode(error_mode | SEM_FAILCRITICALERRORS, nullptr);
  const DLL_DIRECTORY_COOKIE beside = AddDllDirectory(file.parent_path().c_str());
  HMODULE module = LoadLibraryExW(copy.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (!module) module = LoadLibraryW(copy.c_str());  // This one searches the PATH.
  const DWORD error = GetLastError();
  if (beside) RemoveDllDirectory(beside);
  SetThreadErrorMode(error_mode, nullptr);
  if (module) return module;
  throw cannot_load(file, "it is damaged, or a library that it links is missing (error " + std::to_string(error) + ")");
}

void* open_loaded(const fs::path& file) {
  HMODULE module = nullptr;
  return GetModuleHandleExW(0, file.c_str(), &module) ? module : nullptr;
}

void close_library(void* handle) { FreeLibrary(static_cast<HMODULE>(handle)); }

Addresses addresses_of(void* handle) {
  const auto* base = static_cast<const char*>(handle);
  const auto* headers =
      reinterpret_cast<const IMAGE_NT_HEADERS*>(base + static_cast<const IMAGE_DOS_HEADER*>(handle)->e_lfanew);
  const auto begin = reinterpret_cast<std::uintptr_t>(base);
  return {begin, begin + headers->OptionalHeader.SizeOfImage};
}

#else

std::int64_t time_written(const fs::path& file) {
  std::error_code ignored;
  return fs::last_write_time(file, ignored).time_since_epoch().count();
}

// The system would map a file that is still being written, and end the process at the first missing page. Linkers put
// the section headers last.
bool is_cut_short(const std::string& bytes) {
  ElfW(Ehdr) header{};
  bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
  return bytes.starts_with(ELFMAG) && header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize > bytes.size();
}

// A library looks for those that it links in its own folder, so the copy's gets links to the file's neighbours.
void* open_copy(const fs::path& copy, const fs::path& file) {
  std::error_code ignored;
  for (const fs::directory_entry& each : fs::directory_iterator(file.parent_path(), ignored)) {
    const fs::path name = each.path().filename();
    if (name.native().find(".so") != std::string::npos || each.is_directory(ignored))
      fs::create_symlink(each.path(), copy.parent_path() / name, ignored);
  }
  void* handle = dlopen(copy.c_str(), RTLD_NOW);
  if (!handle) throw cannot_load(file, dlerror());
  return handle;
}

void* open_loaded(const fs::path& file) { return dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD); }

void close_library(void* handle) { dlclose(handle); }

Addresses addresses_of(void* handle) {
  struct Search {
    link_map* library = nullptr;
    Addresses found{};
  } search;
  if (dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&search.library)) != 0) return {};
  const auto visit = [](dl_phdr_info* each, std::size_t /*size*/, void* context) {
    auto& [library, found] = *static_cast<Search*>(context);
    if (each->dlpi_addr != library->l_addr) return 0;
    found.begin = each->dlpi_addr;
    for (int k = 0; k < each->dlpi_phnum; ++k) {
      const ElfW(Phdr) & segment = each->dlpi_phdr[k];
      if (segment.p_type == PT_LOAD) found.end = std::max(found.end, found.begin + segment.p_vaddr + segment.p_memsz);
    }
    return 1;
  };
  dl_iterate_phdr(visit, &search);
  return search.found;
}

#endif

}  // namespace

FileVersion FileVersion::of(const fs::path& file, bool reads) {
  std::error_code ignored;
  return {fs::file_size(file, ignored), time_written(file), reads ? std::hash<std::string>()(contents_of(file)) : 0};
}

bool FileVersion::is_that_of(const fs::path& file) const {
  const FileVersion now = of(file, hash != 0);
  return hash != 0 ? now.hash == hash : now.bytes == bytes && now.written == written;
}

std::unique_ptr<SharedObject> SharedObject::load_copy(const fs::path& file) {
  const std::string bytes = contents_of(file);
  if (bytes.empty()) throw cannot_load(file, "it is missing, empty or unreadable");
  if (is_cut_short(bytes)) throw cannot_load(file, "it is incomplete");
  std::unique_ptr<SharedObject> object(new SharedObject);
  object->version.hash = std::hash<std::string>()(bytes);
  try {
    object->copy_ = make_copy_folder() / file.filename();
  } catch (const fs::filesystem_error& error) {
    throw cannot_load(file, "there is no temporary folder for a copy: " + error.code().message());
  }
  std::ofstream out(object->copy_, std::ios::binary);
  out.write(bytes.data(), std::ssize(bytes));
  out.close();
  if (!out) throw cannot_load(file, "its copy '" + to_utf8(object->copy_) + "' cannot be written");
  object->handle_ = open_copy(object->copy_, file);
  return object;
}

std::unique_ptr<SharedObject> SharedObject::find(const fs::path& file) {
  std::unique_ptr<SharedObject> object(new SharedObject);
  object->handle_ = open_loaded(file);
  return object->handle_ ? std::move(object) : nullptr;
}

SharedObject::~SharedObject() {
  guarded([&] {
    if (handle_ && copy_.empty()) return close_library(handle_);
    if (handle_) {
      // Another library may get these addresses as soon as they are free, so the slots are listed first.
      const SlotContents contents = take_slots(addresses_of(handle_));
      close_library(handle_);
      // The system keeps a library for as long as a thread has a destructor of its to run.
      if (!find(copy_)) free_slots(contents);
    }
    if (!copy_.empty()) remove_copy_folder(copy_.parent_path());
  });
}

#ifdef _WIN32

void* SharedObject::symbol(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

fs::path SharedObject::file_at(const void* address) {
  constexpr DWORD kHow = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  constexpr DWORD kLongestPath = 32768;
  HMODULE module = nullptr;
  if (!GetModuleHandleExW(kHow, static_cast<const wchar_t*>(address), &module)) return {};
  std::wstring name(kLongestPath, L'\0');
  name.resize(GetModuleFileNameW(module, name.data(), kLongestPath));
  return full_path(name);
}

#else

void* SharedObject::symbol(const char* name) const { return dlsym(handle_, name); }

fs::path SharedObject::file_at(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) && found.dli_fname ? full_path(found.dli_fname) : fs::path();
}

#endif

// Links are not followed, because pointing one at another build is a way to replace a library.
fs::path full_path(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).lexically_normal();
}

fs::path path_from_utf8(const char* text) {
#ifdef _WIN32
  return full_path(reinterpret_cast<const char8_t*>(text));
#else
  return full_path(text);
#endif
}

std::string to_utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace kbrt
