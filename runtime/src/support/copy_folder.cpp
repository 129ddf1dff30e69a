#include "support/copy_folder.h"

#include <atomic>
#include <string>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#endif

namespace kbrt {

namespace fs = std::filesystem;

void remove_copy_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

#ifdef _WIN32

namespace {

// Windows cannot delete a DLL that is loaded, so a process that ends leaves its copies, and a later one removes them.
// A young folder may belong to a process that is about to load from it.
void remove_left_copies(const fs::path& parent) {
  std::error_code ignored;
  const auto young = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const fs::directory_entry& each : fs::directory_iterator(parent, ignored)) {
    if (each.last_write_time(ignored) < young) remove_copy_folder(each.path());
  }
}

}  // namespace

fs::path make_copy_folder() {
  static std::atomic<int> made = 0;
  const fs::path parent = fs::temp_directory_path() / "kernelbind-copies";
  fs::create_directories(parent);
  if (made == 0) remove_left_copies(parent);
  while (true) {
    fs::path folder = parent / (std::to_string(GetCurrentProcessId()) + "-" + std::to_string(made++));
    if (fs::create_directory(folder)) return folder;
  }
}

#else

namespace {

constexpr std::string_view kFolderPrefix = "kernelbind-copy-";  // The number of the process follows.

bool is_own_folder(const fs::path& path, mode_t forbidden_modes) {
  struct stat facts{};
  return lstat(path.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
         (facts.st_mode & forbidden_modes) == 0;
}

// Returns the parent of this user's copy folders. It is a folder of its own, so that looking for left copies does not
// list a large /tmp, and so that a library which searches $ORIGIN/.. finds nothing of another user's there. If somebody
// else has taken its name, the temporary folder itself has to serve.
fs::path parent_in(const fs::path& temporary) {
  const fs::path parent = temporary / ("kernelbind-copies-" + std::to_string(geteuid()));
  mkdir(parent.c_str(), S_IRWXU);
  return is_own_folder(parent, S_IWGRP | S_IWOTH) ? parent : temporary;
}

// Removes the copies of this process, and of processes that were killed. A copy stays until its library is unloaded or
// its process exits, because debuggers and profilers read it.
void remove_left_copies() {
  std::error_code failure;
  const fs::path temporary = fs::temp_directory_path(failure);
  if (failure) return;
  for (fs::directory_iterator each(parent_in(temporary), failure); each != fs::directory_iterator();
       each.increment(failure)) {
    const std::string name = each->path().filename();
    if (!name.starts_with(kFolderPrefix) || !is_own_folder(each->path(), 0)) continue;
    const auto owner = static_cast<pid_t>(std::strtol(name.c_str() + kFolderPrefix.size(), nullptr, 10));
    if (owner == getpid() || (owner > 0 && kill(owner, 0) != 0)) remove_copy_folder(each->path());
  }
}

}  // namespace

// The count keeps a name from coming twice, as dlopen would answer with the library that it has under that name.
fs::path make_copy_folder() {
  static std::atomic<int> made = 0;
  [[maybe_unused]] static const int once = (remove_left_copies(), std::atexit(remove_left_copies));
  std::string name = parent_in(fs::absolute(fs::temp_directory_path())) / kFolderPrefix;
  name += std::to_string(getpid()) + "-" + std::to_string(made++) + "-XXXXXX";
  if (!mkdtemp(name.data())) throw fs::filesystem_error("no folder", name, {errno, std::generic_category()});
  return name;
}

#endif

}  // namespace kbrt
