#include "compile/lld.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#if KERNELBIND_HAS_CARRIED
#include <lld/Common/Driver.h>
LLD_HAS_DRIVER(coff)
LLD_HAS_DRIVER(elf)
#endif

namespace kbt {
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
  auto [problem, symbol] = line.split(" symbol: ");
  symbol.consume_front("__declspec(dllimport) ");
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

}  // namespace

std::vector<Diagnostic> run_lld(Platform platform, std::vector<std::string> arguments,
                                const std::vector<Object>& objects) {
  if (platform == Platform::win_x64) {
    arguments.insert(arguments.begin(),
                     {"lld-link", "-lldmingw", "-lldignoreenv", "--color-diagnostics=never", "-threads:1"});
  } else {
    // A mapped output would turn a full disk into a crash.
    arguments.insert(arguments.begin(),
                     {"ld.lld", "--no-mmap-output-file", "--color-diagnostics=never", "--threads=1"});
  }
  std::string said = "error: this tool was built without a linker";
#if KERNELBIND_HAS_CARRIED
  said.clear();
  llvm::raw_string_ostream stream(said);
  const auto words = llvm::map_to_vector(arguments, [](const std::string& word) { return word.c_str(); });
  const lld::DriverDef drivers[] = {{lld::Gnu, &lld::elf::link}, {lld::WinLink, &lld::coff::link}};
  // After a crash or a fatal error, LLD's global state may be corrupt.
  static bool can_run = true;
  if (can_run) {
    const lld::Result result = lld::lldMain(words, stream, stream, drivers);
    can_run = result.canRunAgain;
    if (result.retCode == 0) return {};
  }
#endif
  std::vector<Diagnostic> errors;
  for (const llvm::StringRef text : llvm::drop_begin(llvm::split(said, "error: ")))
    errors.push_back(explain_link_error(text, objects));
  if (errors.empty()) errors.push_back(explain_link_error("the linker crashed", objects));
  return errors;
}

}  // namespace kbt
