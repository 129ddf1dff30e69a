#include "driver/reading.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/TargetParser/Triple.h>

#include "analysis/library.h"
#include "driver/build.h"
#include "driver/choice.h"
#include "driver/progress.h"
#include "driver/windows_host.h"

namespace kbt {
namespace {

Invocation invocation_for(const Options& options, const Installation& installation,
                          const std::vector<std::string>& toolchain) {
  Invocation invocation{installation.headers().generic_string(), installation.clang_resources().string(),
                        options.clang_flags, options.macros, options.cache};
  // `build` caches in its work folder, but only once that exists: a first build that fails must leave nothing behind.
  if (options.command == Options::Command::build && options.cache.empty() &&
      std::filesystem::exists(work_folder(options))) {
    invocation.cache = work_folder(options).string();
  }
  invocation.flags.insert(invocation.flags.end(), toolchain.begin(), toolchain.end());
  for (const std::string& header : options.forced_includes) invocation.prelude.push_back("#include \"" + header + "\"");
  return invocation;
}

std::vector<Source> analyze_all(const Options& options, Invocation invocation, Diagnostics& diagnostics) {
  const Progress progress([&] { return "reading the sources of " + options.name; });
  // With no cache, several sources still share precompiled headers, in a temporary folder.
  llvm::SmallString<128> folder;
  const bool is_temporary = invocation.cache.empty() && options.settings.size() > 1 &&
                            !llvm::sys::fs::createUniqueDirectory("kernelbind", folder);
  if (is_temporary) invocation.cache = folder.str();
  const llvm::scope_exit remover([&] {
    if (is_temporary) std::ignore = llvm::sys::fs::remove_directories(folder);
  });
  return analyze_library(invocation, options.selection, options.settings, request_for(options).root().string(),
                         diagnostics);
}

std::vector<std::string> system_flags(const Options& options, const Installation& installation) {
  return toolchain_flags(options.target, installation.clang_resources().string());
}

// Under `auto`, a header that is not carried may be one of the system's.
std::vector<Source> read_with_carried(const Options& options, const Installation& installation,
                                      Diagnostics& diagnostics) {
  const Diagnostics before = diagnostics;
  bool lacks_header = false;
  const Platform platform = request_for(options).platform();
  Invocation invocation = invocation_for(options, installation, installation.carried_header_flags(platform));
  invocation.on_missing_header = [&] { lacks_header = true; };
  std::vector<Source> sources = analyze_all(options, invocation, diagnostics);
  if (!lacks_header || options.compiler != "auto") return sources;

  const std::vector<std::string> toolchain = system_flags(options, installation);
  if (toolchain.empty()) return sources;
  diagnostics = before;
  invocation = invocation_for(options, installation, toolchain);
  // Or the two precompiled headers would replace each other in every run.
  if (!invocation.cache.empty()) invocation.cache += "/system";
  return analyze_all(options, invocation, diagnostics);
}

}  // namespace

std::vector<Source> read_sources(const Options& options, const Installation& installation, Diagnostics& diagnostics) {
  const Request request = request_for(options);
  const std::optional<std::string> reason = reason_for_system(request, installation);
  if (!reason) {
    const std::optional<std::string> refusal = refusal_of_built_in(request, installation);
    if (!refusal) return read_with_carried(options, installation, diagnostics);
    diagnostics.error(Code::build_failed, {}, *refusal);
    return {};
  }
  // Windows' compilers cannot be asked from WSL, and the carried headers have their types.
  if (takes_compilers_of_windows(request)) return read_with_carried(options, installation, diagnostics);
  const std::vector<std::string> toolchain = system_flags(options, installation);
  if (!toolchain.empty()) return analyze_all(options, invocation_for(options, installation, toolchain), diagnostics);
  const std::string problem =
      llvm::Triple(llvm::Triple::normalize(options.target)).isOSWindows()
          ? "no C++ compiler for " + options.target + " was found; install MinGW-w64's g++, or set CXX"
          : "no C++ compiler was found; install g++ 12 or later, or set CXX";
  diagnostics.error(Code::build_failed, {}, with_reason(problem, request, *reason));
  return {};
}

}  // namespace kbt
