#include "compile/link.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#if KERNELBIND_HAS_CARRIED
#include <lld/Common/Driver.h>
LLD_HAS_DRIVER(elf)
#endif

namespace kbt {

namespace fs = std::filesystem;

namespace {

// "area" for "shapes::area<int>(float)".
std::string last_identifier(llvm::StringRef symbol) {
  const llvm::StringRef name = symbol.take_until([](char c) { return c == '(' || c == '<' || c == '['; });
  return name.substr(name.find_last_of(": ") + 1).str();
}

// One of LLD's errors is a line, and then lines that name the objects that it concerns.
Diagnostic explain_link_error(llvm::StringRef text, const std::vector<Object>& objects) {
  const llvm::StringRef line = text.split('\n').first;
  Diagnostic error{Severity::error, Code::build_failed, {}, "cannot link: " + line.str(), {}, {}};
  const auto [problem, symbol] = line.split(" symbol: ");
  if (symbol.empty()) return error;
  for (const Object& object : objects) {
    if (object.origin.generated.empty() || !text.contains(object.file.string())) continue;
    const Location at = first_mention(last_identifier(symbol), object.origin);
    if (error.location.file.empty()) {
      error.location = at;
    } else if (at != error.location) {
      error.note(at, "it is also here");
    }
  }
  if (problem.starts_with("undefined")) {
    error.message = "'" + symbol.str() + "' is used but not defined; define it in this source, or link its library";
  } else if (problem == "duplicate") {
    error.message = "'" + symbol.str() + "' is defined more than once; rename one, or make it static";
  }
  return error;
}

std::vector<Diagnostic> run_lld(std::vector<std::string> arguments, const std::vector<Object>& objects) {
  // A mapped output would turn a full disk into a crash.
  arguments.insert(arguments.begin(), {"ld.lld", "--no-mmap-output-file", "--color-diagnostics=never", "--threads=1"});
  std::string said = "error: this tool was built without a linker";
#if KERNELBIND_HAS_CARRIED
  said.clear();
  llvm::raw_string_ostream stream(said);
  const auto words = llvm::map_to_vector(arguments, [](const std::string& word) { return word.c_str(); });
  if (lld::lldMain(words, stream, stream, {{lld::Gnu, &lld::elf::link}}).retCode == 0) return {};
#endif
  std::vector<Diagnostic> errors;
  for (const llvm::StringRef text : llvm::drop_begin(llvm::split(said, "error: ")))
    errors.push_back(explain_link_error(text, objects));
  if (errors.empty()) errors.push_back(explain_link_error("the linker crashed", objects));
  return errors;
}

// Hand-written exports have any name. All else is hidden but templates of libraries, and the linker's own symbols.
std::string version_script(const Request& request) {
  return "{\n  global: " + request.name + "_*;\n  local: _Z*; __*; _init; _fini;\n};\n";
}

}  // namespace

bool is_carried_library(std::string_view name) {
  return llvm::is_contained({"c", "m", "mvec", "pthread", "dl", "rt", "stdc++"}, name);
}

std::vector<Diagnostic> link_library(const std::vector<Object>& objects, const fs::path& library,
                                     const Request& request, const Installation& installation, Cache& cache) {
  std::vector<std::string> arguments{"-shared",
                                     "-o" + library.string(),
                                     "--soname=" + library.filename().string(),
                                     "--rpath=$ORIGIN",
                                     "--version-script=" + cache.write("exports.map", version_script(request)).string(),
                                     "--undefined-version",
                                     "--exclude-libs=ALL",
                                     "--no-undefined",
                                     "--gc-sections",
                                     "--eh-frame-hdr",
                                     "--build-id",
                                     "--hash-style=gnu"};
  if (!request.search.empty()) arguments.push_back("--rpath=$ORIGIN/" + request.search);
  const auto add_carried = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) arguments.push_back((installation.carried() / "lib" / name).string());
  };
  add_carried({"crti.o", "crtbeginS.o"});
  for (const Object& object : objects) arguments.push_back(object.file.string());
  for (const std::string& archive : request.libraries) {
    if (!is_carried_library(archive)) arguments.push_back((request.directory / archive).string());
  }
  arguments.push_back(installation.runtime().string());
  // libmvec is kept even if only weak references name it: see passes/vector_math.cpp. Before glibc 2.34 the C++
  // library's threads need libpthread in the same way.
  add_carried({"libstdc++.a", "libgcc.a", "libgcc_eh.a", "libmvec.so.1", "libm.so.6", "libpthread.so.0", "libc.so.6",
               "libc_nonshared.a"});
  arguments.emplace_back("--as-needed");
  add_carried({"libdl.so.2", "librt.so.1", "ld-linux-x86-64.so.2", "crtendS.o", "crtn.o"});
  return run_lld(arguments, objects);
}

std::vector<Diagnostic> join_objects(const std::vector<Object>& objects, const fs::path& joined) {
  std::vector<std::string> arguments{"--relocatable", "-o" + joined.string(), "--whole-archive"};
  for (const Object& object : objects) arguments.push_back(object.file.string());
  return run_lld(arguments, objects);
}

}  // namespace kbt
