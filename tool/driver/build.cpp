#include "driver/build.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Program.h>

#include <cerrno>
#include <fstream>
#include <iterator>
#include <string>

namespace kbt {
namespace {

namespace fs = std::filesystem;

// Turns "#define N 3" into -DN=3, and "#undef N" into -UN.
std::string macro_flag(llvm::StringRef line) {
  line = line.trim();
  if (line.consume_front("#undef ")) return "-U" + line.str();
  line.consume_front("#define ");
  const auto [name, value] = line.split(' ');
  return "-D" + name.str() + "=" + value.str();
}

// Tells build.cmake what to compile. cmake/standalone/request.cmake describes the format.
void write_request(std::ostream& request, const Options& options, const fs::path& output) {
  const auto add = [&](const char* key, const std::string& value) { request << key << '=' << value << '\n'; };
  add("name", options.name);
  add("generated", output.generic_string());
  add("output", output.generic_string());
  add("directory", fs::current_path().generic_string());
  add("cuda", options.cuda);
  add("architectures", options.cuda_architectures);
  add("debug", options.debug ? "true" : "false");
  add("target", options.target);
  for (const std::string& source : options.sources) add("source", fs::absolute(source).generic_string());
  for (const std::string& library : options.libraries) add("link", library);
  for (const std::string& flag : options.clang_flags) add("flag", flag);
  for (const std::string& macro : options.macros) add("flag", macro_flag(macro));
  for (const std::string& header : options.forced_includes) add("flag", "-include" + header);
}

// Returns why the build failed, or an empty string.
std::string run_cmake(const Options& options, const Installation& installation) {
  const llvm::ErrorOr<std::string> cmake = llvm::sys::findProgramByName("cmake");
  if (!cmake) return "cmake was not found: install CMake 3.24 or later, and put it on the PATH";

  const fs::path output = fs::weakly_canonical(fs::absolute(options.output));
  // build.cmake rejects the other characters that CMake cannot take. With these two it could not even find its request.
  if (output.generic_string().find_first_of("\\\n") != std::string::npos) {
    return "CMake cannot take the backslash or line break in " + output.string();
  }
  const fs::path work = work_folder(options);
  std::error_code error;
  fs::create_directories(work, error);
  std::ofstream(work.parent_path() / ".gitignore") << "*\n";
  std::ofstream request(work / "request.txt");
  write_request(request, options, output);
  request.close();
  if (!request) return "cannot write to " + work.string() + ": " + std::generic_category().message(errno);

  const std::string work_argument = "-DWORK=" + work.generic_string();
  const std::string script = (installation.cmake_package() / "standalone/build.cmake").generic_string();
  if (llvm::sys::ExecuteAndWait(*cmake, {*cmake, work_argument, "-P", script}) != 0) return *cmake + " failed";
  std::ifstream failure(work / "failure.txt");
  return {std::istreambuf_iterator<char>(failure), {}};
}

}  // namespace

fs::path work_folder(const Options& options) {
  return fs::weakly_canonical(fs::absolute(options.output)) / ".kernelbind" / options.name;
}

void build(const Options& options, const Installation& installation, Diagnostics& diagnostics) {
  const std::string failure = run_cmake(options, installation);
  if (!failure.empty()) diagnostics.error(Code::build_failed, {}, failure);
}

}  // namespace kbt
