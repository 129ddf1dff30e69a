#include "driver/build.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/raw_ostream.h>

#include <atomic>
#include <fstream>

#include "compile/compile.h"
#include "compile/whole_file.h"
#include "driver/choice.h"
#include "driver/files.h"
#include "driver/progress.h"
#include "driver/system_build.h"
#include "driver/windows_host.h"
#include "driver/wsl.h"
#include "parse/invocation.h"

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

// In words that follow "because".
std::string as_reason(const CompileFailure& failure) {
  if (!failure.missing_header.empty()) return "kernelbind does not carry " + failure.missing_header;
  const Diagnostic& first = failure.errors.front();
  const std::string file = fs::path(first.location.file).filename().string();
  const std::string place = first.location.line > 0 ? fmt::format(" at line {} of {}", first.location.line, file) : "";
  return fmt::format("the built-in one stopped{} ({})", place, first.message);
}

class Builder {
 public:
  Builder(Request request, fs::path work, const Installation& installation, Diagnostics& diagnostics)
      : request_(std::move(request)), work_(std::move(work)), installation_(installation), diagnostics_(diagnostics) {}

  void run() {
    if (const std::optional<std::string> reason = reason_for_system(request_, installation_))
      return finish(build_with_system(request_, installation_, work_), *reason);
    if (const std::optional<std::string> refusal = refusal_of_built_in(request_, installation_)) return fail(*refusal);

    const std::optional<CompileFailure> failure = build_in_process("CUDA is off");
    if (!failure || (request_.compiler == "auto" && try_another_way(*failure))) return;
    for (Diagnostic error : failure->errors) {
      if (!failure->missing_header.empty())
        error.message += "; kernelbind does not carry it, so it needs the system's compiler, with CMake and nvcc";
      diagnostics_.add(std::move(error));
    }
  }

 private:
  void fail(const std::string& message) { diagnostics_.error(Code::build_failed, {}, message); }

  void write_depfile(const std::set<std::string>& inputs) const {
    if (!request_.object.empty())
      write_whole(request_.object.string() + ".d", make_rule(request_.object, inputs), work_);
  }

  std::variant<Compiled, CompileFailure> compile_with_progress(const std::vector<std::string>& headers) const {
    std::atomic<std::size_t> done = 0;
    std::atomic<std::size_t> total = 0;
    Progress progress([&] {
      const std::string count = total == 0 ? "" : fmt::format(", {} of {} steps done", done.load(), total.load());
      return "compiling " + request_.name + count;
    });
    return compile(request_, installation_, headers, work_, [&](std::size_t now_done, std::size_t now_total) {
      done = now_done;
      total = now_total;
      progress.step();
    });
  }

  std::optional<CompileFailure> build_in_process(const std::string& why_no_cuda) {
    // An object shares the C++ library of the project that links it.
    const std::vector<std::string> headers =
        request_.headers.empty() ? installation_.carried_header_flags(request_.platform())
                                 : header_flags(request_.headers, installation_.clang_resources().string());
    auto result = compile_with_progress(headers);
    if (auto* failure = std::get_if<CompileFailure>(&result)) return std::move(*failure);

    const auto& [targets, inputs] = std::get<Compiled>(result);
    write_depfile(inputs);
    llvm::outs() << fmt::format("kernelbind: built {} for the CPU {} ({}) with the built-in compiler, because {}\n",
                                library_file(request_.platform(), request_.name), targets.empty() ? "only" : "and CUDA",
                                targets.empty() ? why_no_cuda : llvm::join(targets, ", "),
                                request_.compiler == "auto" ? why_built_in_ : "it was asked for");
    return std::nullopt;
  }

  // The system's compilers know more headers and more of CUDA. Returns false if `failure` is still what to report.
  bool try_another_way(const CompileFailure& failure) {
    if (!has_system_compiler(request_)) return build_without_cuda(failure);
    // MinGW has no CUDA either, and makes slower code for the CPU.
    const bool is_mingw = request_.platform() == Platform::win_x64 && !takes_compilers_of_windows(request_);
    if (is_mingw && build_without_cuda(failure)) return true;
    const SystemBuild built = build_with_system(request_, installation_, work_);
    if (!built.failure.empty() && failure.missing_header.empty()) return false;
    // Only CMake can tell whether Windows has a compiler.
    if (built.failure.starts_with("no C++ compiler") && build_without_cuda(failure)) return true;
    finish(built, as_reason(failure));
    return true;
  }

  // The parse has found every header but the CUDA toolkit's, which only the GPU's text includes.
  bool build_without_cuda(const CompileFailure& failure) {
    if (failure.missing_header.empty() || request_.cuda != "auto") return false;
    const llvm::SaveAndRestore<std::string> without(request_.cuda, "off");
    why_built_in_ = has_system_compiler(request_) ? "the system's has no CUDA" : "the system has none";
    return !build_in_process(failure.missing_header + " needs CMake, a C++ compiler and the CUDA toolkit");
  }

  void finish(const SystemBuild& built, const std::string& reason) {
    llvm::errs() << with_callers_paths(built.messages);
    if (built.failure.empty()) {
      write_depfile({(work_ / "request.txt").string()});
      llvm::outs() << fmt::format("kernelbind: {} with the system's compiler, because {}\n", built.summary, reason);
    } else {
      fail(with_reason(built.failure, request_, reason));
    }
  }

  Request request_;
  fs::path work_;
  const Installation& installation_;
  Diagnostics& diagnostics_;
  std::string why_built_in_ = "nothing needs the system's";
};

void run_builder(const Request& request, const fs::path& work, const Installation& installation,
                 Diagnostics& diagnostics) {
  try {
    Builder(with_windows_debug_paths(request), work, installation, diagnostics).run();
    translate_listings(work);
  } catch (const fs::filesystem_error& error) {
    diagnostics.error(Code::build_failed, {},
                      fmt::format("cannot use {}: {}", error.path1().string(), error.code().message()));
  }
}

}  // namespace

fs::path work_folder(const Options& options) {
  return fs::weakly_canonical(fs::absolute(options.output)) / ".kernelbind" / options.name;
}

Request request_for(const Options& options) {
  Request request;
  request.name = options.name;
  request.generated = request.output = fs::weakly_canonical(fs::absolute(options.output));
  request.directory = fs::current_path();
  for (const std::string& source : options.sources) request.sources.push_back(fs::absolute(source).generic_string());
  request.flags = options.clang_flags;
  request.chosen_root = options.root;
  for (const std::string& macro : options.macros) request.flags.push_back(macro_flag(macro));
  for (const std::string& header : options.forced_includes) request.flags.push_back("-include" + header);
  request.libraries = options.libraries;
  request.compiler = options.compiler;
  request.cuda = options.cuda;
  request.architectures = options.cuda_architectures;
  request.target = options.target;
  request.debug = options.debug;
  request.checks = options.checks;
  return request;
}

void build(const Options& options, const Installation& installation, Diagnostics& diagnostics) {
  const fs::path work = work_folder(options);
  const Request request = request_for(options);
  std::error_code error;
  fs::create_directories(work, error);
  std::ofstream(work.parent_path() / ".gitignore") << "*\n";
  if (std::ofstream(work / "request.txt") << to_text(request) << std::flush)
    return run_builder(request, work, installation, diagnostics);
  diagnostics.error(Code::build_failed, {},
                    "cannot write to " + work.string() + ": " + std::generic_category().message(errno));
}

void build_requested(const fs::path& work, const Installation& installation, Diagnostics& diagnostics) {
  const Request request = adapt_to_wsl(read_request(work / "request.txt"));
  const auto check = [&](const char* option, const std::string& value, std::initializer_list<llvm::StringRef> allowed) {
    if (llvm::is_contained(allowed, value)) return;
    diagnostics.error(Code::build_failed, {},
                      fmt::format("{}: the {} option is '{}', but must be {}", request.name, option, value,
                                  llvm::join(allowed, " or ")));
  };
  check("compiler", request.compiler, {"auto", "built-in", "system"});
  check("CUDA", request.cuda, {"auto", "required", "off"});
  if (!request.checks.empty()) check("checks", request.checks, {"on", "off"});
  if (request.sources.empty()) diagnostics.error(Code::build_failed, {}, "the request names no source");
  if (diagnostics.error_count() == 0) run_builder(request, fs::canonical(work), installation, diagnostics);
}

}  // namespace kbt
