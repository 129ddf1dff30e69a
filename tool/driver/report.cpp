#include "driver/report.h"

#include <fmt/format.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/WithColor.h>

#include <array>
#include <filesystem>

namespace kbt {
namespace {

std::string code_of(const Diagnostic& diagnostic) { return fmt::format("KB{:04}", static_cast<int>(diagnostic.code)); }

void print_excerpt(const Location& at, const std::string& fix_it) {
  if (at.text.empty() || at.column == 0 || at.column > at.text.size() + 1) return;
  std::string indent;
  for (const char c : at.text.substr(0, at.column - 1)) {
    const bool continues_character = (static_cast<unsigned char>(c) & 0xC0) == 0x80;
    if (!continues_character) indent += c == '\t' ? '\t' : ' ';
  }
  llvm::errs() << fmt::format("{:5} | {}\n      | {}^\n", at.line, at.text, indent);
  if (!fix_it.empty()) llvm::errs() << fmt::format("      | {}{}\n", indent, fix_it);
}

std::string clang_place(const Location& at) {
  if (at.file.empty()) return "kernelbind";
  return at.line == 0 ? at.file : fmt::format("{}:{}:{}", at.file, at.line, at.column);
}

void print_as_clang(const Diagnostic& diagnostic) {
  const std::string place = clang_place(diagnostic.location);
  (diagnostic.severity == Severity::error     ? llvm::WithColor::error(llvm::errs(), place)
   : diagnostic.severity == Severity::warning ? llvm::WithColor::warning(llvm::errs(), place)
                                              : llvm::WithColor::note(llvm::errs(), place))
      << diagnostic.message << " [" << code_of(diagnostic) << "]\n";
  print_excerpt(diagnostic.location, diagnostic.fix_it);
  for (const Note& note : diagnostic.notes) {
    llvm::WithColor::note(llvm::errs(), clang_place(note.location)) << note.message << "\n";
    print_excerpt(note.location, "");
  }
}

// An IDE shows one line for each diagnostic, so the notes are appended to that line.
void print_for_msbuild(const Diagnostic& diagnostic) {
  const Location& at = diagnostic.location;
  std::string line = at.file.empty() ? "kernelbind " : std::filesystem::absolute(at.file).lexically_normal().string();
  if (at.line > 0) line += fmt::format("({},{})", at.line, at.column);
  constexpr std::array kSeverities{"info", "warning", "error"};
  line += fmt::format(": {} {}: {}", kSeverities.at(static_cast<std::size_t>(diagnostic.severity)), code_of(diagnostic),
                      diagnostic.message);
  if (!diagnostic.fix_it.empty()) line += fmt::format(" (write '{}')", llvm::StringRef(diagnostic.fix_it).trim().str());
  for (const Note& note : diagnostic.notes) {
    const std::string file = std::filesystem::path(note.location.file).filename().string();
    line += file.empty() ? fmt::format(" | {}", note.message)
                         : fmt::format(" | {}, line {}: {}", file, note.location.line, note.message);
  }
  std::ranges::replace(line, '\n', ' ');
  llvm::errs() << line << "\n";
}

}  // namespace

bool is_for_msbuild() { return llvm::sys::Process::GetEnv("KERNELBIND_DIAGNOSTICS") == "msbuild"; }

void report(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics.distinct())
    is_for_msbuild() ? print_for_msbuild(diagnostic) : print_as_clang(diagnostic);
}

}  // namespace kbt
