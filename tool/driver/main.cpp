// sources -> analysis -> model -> abi -> emit -> files -> compile
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <clocale>

#include "abi/exports.h"
#include "compile/compile.h"
#include "driver/build.h"
#include "driver/choice.h"
#include "driver/files.h"
#include "driver/options.h"
#include "driver/projects.h"
#include "driver/reading.h"
#include "driver/report.h"
#include "driver/windows_host.h"
#include "driver/wsl.h"
#include "emit/emit.h"
#include "emit/explain.h"
#include "rewrite/overlaps.h"

namespace kbt {
namespace {

using Command = Options::Command;

void check_selection(const Selection& selection, const Library& library, Diagnostics& diagnostics) {
  const auto check = [&](const std::vector<std::string>& names, const std::string& what) {
    const std::string start = "no source defines a " + what + " named '";
    for (const std::string& name : names) {
      const auto has_it = [&](const Source& source) { return source.selected.contains(name); };
      if (std::ranges::none_of(library.sources, has_it)) diagnostics.error(Code::unknown_name, {}, start + name + "'");
    }
  };
  check(selection.kernels, "__global__ kernel");
  check(selection.functions, "host function");
  for (const std::string& pattern : selection.constants) {
    const auto has_it = [&](const Source& source) { return source.constants.patterns.contains(pattern); };
    if (std::ranges::none_of(library.sources, has_it))
      diagnostics.error(Code::unknown_name, {}, "no source defines a constant named '" + pattern + "'");
  }
}

void check_promised_exports(const Library& library, Diagnostics& diagnostics) {
  std::map<std::string, Location> missing;
  for (const Source& source : library.sources)
    missing.insert(source.promised_exports.begin(), source.promised_exports.end());
  for (const Source& source : library.sources) {
    for (const Callable& callable : source.callables) missing.erase(callable.name);
  }
  for (const auto& [name, location] : missing) {
    diagnostics.warning(Code::not_bound, location,
                        "'" + name +
                            "' is not exported, because no source defines it with types that C# can pass; add its "
                            "source, or remove the mark");
  }
}

void note_kernels_that_need_lanes(const Library& library, Diagnostics& diagnostics) {
  for (const Source& source : library.sources) {
    for (const Callable& callable : source.callables) {
      if (!callable.needs_lanes || callable.gpu_only || callable.kind == Callable::Kind::setter) continue;
      const auto& [location, why] = *callable.needs_lanes;
      diagnostics.add({Severity::note,
                       Code::gpu_only,
                       location,
                       "'" + callable.name + "' runs only on a GPU if the system's compiler builds it: " + why,
                       {},
                       {}});
    }
  }
}

std::vector<LaneReport> lane_reports(const Request& request, const Installation& installation,
                                     const std::vector<OutputFile>& files) {
  std::vector<std::string> texts;
  for (const OutputFile& file : files) {
    if (file.name.ends_with(".g.cpp") && file.name != request.name + ".exports.g.cpp") texts.push_back(file.text);
  }
  return report_lanes(request, installation, texts);
}

// Runs the phases in order, and stops after one with an error. The exception is make_interface, which runs even after
// errors in the analysis, so that one run reports bad names and bad bodies together.
void run(Options options, const Installation& installation, Diagnostics& diagnostics) {
  if (options.command == Command::compile) return build_requested(options.sources.front(), installation, diagnostics);
  if (options.command == Command::repeat) return repeat_notes_as_warnings(options.sources.front());
  expand_projects(options, diagnostics);
  if (diagnostics.error_count() > 0) return;
  complete(options);
  if (options.command == Command::list) {
    diagnostics = {};  // `generate` gives the notes.
    return write_listing(options);
  }
  check_sources(options, diagnostics);
  if (diagnostics.error_count() > 0) return;

  Library library{options.name, options.csharp_namespace, options.csharp_class, options.is_public, options.macros, {}};
  library.mapped_types = options.selection.mapped_types;
  library.sources = read_sources(options, installation, diagnostics);
  if (diagnostics.error_count() == 0) {
    check_selection(options.selection, library, diagnostics);
    check_promised_exports(library, diagnostics);
    for (const Source& source : library.sources) check_for_overlaps(source, diagnostics);
  }
  const Interface interface = make_interface(library, diagnostics);
  if (interface.exports.empty() && diagnostics.error_count() == 0) {
    diagnostics.error(Code::no_kernels, {options.sources.front(), 0, 0, {}},
                      "there is no kernel to bind; mark a function with KB_KERNEL or KB_EXPORT, or name a __global__ "
                      "kernel with --bind");
  }
  if (diagnostics.error_count() > 0) return;

  const Request request = request_for(options);
  const bool is_built_in = !reason_for_system(request, installation);
  if (!is_built_in) note_kernels_that_need_lanes(library, diagnostics);
  if (options.command == Command::explain) {
    const auto reports =
        is_built_in ? lane_reports(request, installation, emit(library, interface)) : std::vector<LaneReport>();
    llvm::outs() << with_callers_paths(explain(library, interface, reports, options.json));
  } else if (options.command == Command::check) {
    check_outputs(options, emit(library, interface), diagnostics);
  } else {
    write_outputs(options, library, emit(library, interface), diagnostics);
  }
  if (options.command != Command::build || diagnostics.error_count() > 0) return;

  report(std::exchange(diagnostics, {}));
  build(options, installation, diagnostics);
}

int exit_status(std::span<char* const> command_line) {
  Diagnostics diagnostics;
  try {
    const Installation installation = find_installation(command_line[0]);
    // kernelbind.cmd asks for the version to see whether the tool runs, even if the caller's folder is out of reach.
    if (command_line.size() != 2 || command_line[1] != std::string_view("--version")) enter_callers_folder();
    const Options options = adapt_to_wsl(parse_options(command_line.subspan(1)));
    if (options.command == Command::help || options.command == Command::version) {
      llvm::outs() << (options.command == Command::help ? kUsage : kVersion);
      return 0;
    }
    run(options, installation, diagnostics);
  } catch (const UsageError& error) {
    report_usage_error(error.what());
    return 2;
  } catch (const UnreachablePath& error) {
    diagnostics.error(Code::build_failed, {}, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    diagnostics.error(Code::file_access, {}, error.what());
  }
  report(diagnostics);
  return diagnostics.error_count() > 0 ? 1 : 0;
}

}  // namespace
}  // namespace kbt

int main(int argc, char** argv) {
  const llvm::InitLLVM llvm(argc, argv);
#ifdef _WIN32
  // Paths are UTF-8 in LLVM, and this makes them so in the C++ library too.
  std::setlocale(LC_CTYPE, ".UTF-8");
#endif
  llvm::setBugReportMsg("kernelbind crashed. Please report this, with the source and the text below.\n");
  // The analysis recurses as deep as expressions nest and helpers call each other.
  constexpr unsigned kStackBytes = 512U << 20;
  int status = 1;
  llvm::thread(std::optional<unsigned>(kStackBytes), [&] {
    status = kbt::exit_status({argv, static_cast<std::size_t>(argc)});
  }).join();
  return status;
}
