#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>

#include "compile/clang_run.h"
#include "compile/commands.h"
#include "compile/compile.h"
#include "compile/llvm_setup.h"
#include "compile/products.h"

namespace kbt {

namespace fs = std::filesystem;

std::vector<LaneReport> report_lanes(const Request& request, const Installation& installation,
                                     const std::vector<std::string>& texts) {
  llvm::SmallString<128> name;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("kernelbind", name))
    throw fs::filesystem_error("cannot make a temporary folder", error);
  const llvm::scope_exit remover([&] { std::ignore = llvm::sys::fs::remove_directories(name); });
  Cache cache(name.str().str(), installation.tool);

  const Arguments headers = installation.carried_header_flags(request.platform());
  Products products(cache);
  set_up_llvm();
  std::vector<LaneReport> reports;
  for (const std::string& text : texts) {
    const Origin origin{cache.write("explained.g.cpp", text), {}, request.root()};
    Arguments command = Commands(request, installation, headers).for_cpu();
    const char* side = add_dialect(command, text) ? "cpu.microsoft" : "cpu";
    try {
      if (texts.size() > 1) llvm::append_range(command, products.precompile(side, command, origin));
    } catch (const CompileFailure&) {
      continue;
    }
    command.push_back(origin.generated.string());
    llvm::append_range(reports, run_clang(command, Product::lane_reports, cache).lane_reports);
  }

  const fs::path root = request.root();
  const auto resolve = [&](Location& place) { place.file = (root / place.file).lexically_normal().string(); };
  std::erase_if(reports, [](const LaneReport& report) { return report.kernel.file.empty(); });
  for (LaneReport& report : reports) {
    for (Note& note : report.notes) {
      if (note.location.file.empty()) note.location = report.kernel;
      resolve(note.location);
    }
    resolve(report.kernel);
  }
  return reports;
}

}  // namespace kbt
