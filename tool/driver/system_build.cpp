#include "driver/system_build.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include <array>

#include "compile/link.h"
#include "compile/whole_file.h"
#include "driver/progress.h"
#include "driver/windows_host.h"
#include "driver/wsl.h"

namespace kbt {

namespace fs = std::filesystem;

namespace {

// For a request with an object, the script leaves archives, and a list of them.
std::string join_archive(const Request& request, const fs::path& work) {
  const std::string list = read_whole(work / "cmake/archives.txt");
  std::vector<Object> archives;
  for (const llvm::StringRef path : llvm::split(list, '\n')) archives.push_back({path.str(), {}});
  const std::vector<Diagnostic> errors = join_objects(archives, work / "joined.o");
  if (!errors.empty()) return errors.front().message;
  write_whole(request.object, read_whole(work / "joined.o"), work);
  return "";
}

// WSL has Windows' programs on its PATH, and can start them.
const char* cmake_name(const Request& request) { return takes_compilers_of_windows(request) ? "cmake.exe" : "cmake"; }

// The arguments that have CMake run the script, with the paths of the system that CMake runs on.
std::vector<std::string> script_arguments(const Request& request, const Installation& installation,
                                          const fs::path& work) {
  const auto for_cmake = [&](const std::string& text) {
    return takes_compilers_of_windows(request) ? with_callers_paths(text) : text;
  };
  fs::path request_file = work / "request.txt";
  if (is_run_from_windows()) {
    request_file = work / "system-request.txt";
    write_whole(request_file, for_cmake(to_text(request)), work);
  }
  return {for_cmake("-DWORK=" + work.generic_string()), for_cmake("-DREQUEST=" + request_file.generic_string()), "-P",
          for_cmake((installation.cmake_package() / "standalone/build.cmake").generic_string())};
}

// Ninja, Make and Visual Studio each tell their progress in another way, but all leave an object for each file.
std::size_t count_objects_since(fs::file_time_type start, const fs::path& folder) {
  std::size_t count = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
    const std::string name = file->path().filename().string();
    const bool is_object = name.find(".g.") != std::string::npos && (name.ends_with(".o") || name.ends_with(".obj"));
    if (is_object && file->last_write_time(error) >= start) ++count;
  }
  return count;
}

Progress show_progress(const Request& request, const fs::path& work) {
  return Progress([&, start = fs::file_time_type::clock::now()] {
    const std::size_t count = count_objects_since(start, work / "cmake");
    const std::string done =
        count == 0 ? "" : ", " + std::to_string(count) + (count == 1 ? " file done" : " files done");
    return "compiling " + request.name + " with the system's compiler" + done;
  });
}

}  // namespace

bool has_system_compiler(const Request& request) {
  const auto exists = [](const char* name) { return static_cast<bool>(llvm::sys::findProgramByName(name)); };
  if (!exists(cmake_name(request))) return false;
  if (takes_compilers_of_windows(request)) return true;
  const std::string named = llvm::sys::Process::GetEnv("CXX").value_or("");
  if (request.platform() == Platform::win_x64) {
    return llvm::StringRef(named).contains("mingw") || exists("x86_64-w64-mingw32-g++-posix") ||
           exists("x86_64-w64-mingw32-g++");
  }
  return !named.empty() || exists("c++") || exists("g++") || exists("clang++");
}

SystemBuild build_with_system(const Request& request, const Installation& installation, const fs::path& work) {
  const auto failed = [](const std::string& why) { return SystemBuild{why, {}, {}}; };
  const llvm::ErrorOr<std::string> cmake = llvm::sys::findProgramByName(cmake_name(request));
  if (!cmake && is_run_from_windows() && !takes_compilers_of_windows(request))
    return failed("cmake was not found in WSL: install CMake 3.24 or later there");
  if (!cmake) return failed("cmake was not found: install CMake 3.24 or later, and put it on the PATH");
  // build.cmake rejects the other characters that CMake cannot take. With these two it could not even find its request.
  if (work.generic_string().find_first_of("\\\n") != std::string::npos)
    return failed("CMake cannot take the backslash or line break in " + work.string());

  const std::vector<std::string> arguments = script_arguments(request, installation, work);
  std::vector<llvm::StringRef> command{*cmake};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const std::string messages = (work / "messages.txt").string();
  fs::remove(messages);
  const std::array<std::optional<llvm::StringRef>, 3> redirects{std::nullopt, "", messages};
  const Progress progress = show_progress(request, work);
  const int status = llvm::sys::ExecuteAndWait(*cmake, command, std::nullopt, redirects);

  SystemBuild result{status == 0 ? "" : *cmake + " failed", read_whole(messages), {}};
  if (status == 0 && fs::exists(work / "failure.txt")) result.failure = read_whole(work / "failure.txt");
  fs::remove(work / "failure.txt");
  if (result.failure.empty() && !request.object.empty()) result.failure = join_archive(request, work);
  if (result.failure.empty()) result.summary = read_whole(work / "cmake/summary.txt");
  return result;
}

}  // namespace kbt
