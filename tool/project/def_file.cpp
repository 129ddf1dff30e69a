// Reads a module-definition file with LLVM's parser.
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/COFF.h>
#include <llvm/Object/COFFModuleDefinition.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <set>

#include "parse/text_file.h"
#include "project/project.h"

namespace kbt {
namespace {

// The function that `?power@@YAXPEAHH@Z`, `_power@8` or `power` names.
std::string undecorated(llvm::StringRef symbol) {
  if (!symbol.consume_front("?") && symbol.contains('@')) symbol.consume_front("_");
  return symbol.split('@').first.str();
}

// LLVM's parser lacks this statement, which Visual C++ has long ignored.
std::string without_description(llvm::StringRef text) {
  std::string kept;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (!line.ltrim().starts_with("DESCRIPTION")) kept += line.str() + '\n';
  }
  return kept;
}

}  // namespace

void read_def_file(const std::string& path, Project& project, Diagnostics& diagnostics) {
  const Location whole{path, 0, 0, {}};
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) {
    diagnostics.error(Code::file_access, whole, "cannot read this file: " + file.getError().message());
    return;
  }
  project.files.push_back(std::filesystem::absolute(path).lexically_normal().string());
  const std::string text = without_description(as_utf8((*file)->getBuffer()));
  auto definition = llvm::object::parseCOFFModuleDefinition({text, path}, llvm::COFF::IMAGE_FILE_MACHINE_AMD64);
  if (!definition) {
    // After a quote that is not closed, the parser's message has all the rest of the file.
    const std::string reason = llvm::toString(definition.takeError());
    diagnostics.error(Code::project, whole,
                      "this is not a .def file: " + reason.substr(0, reason.find_first_of("\r\n")));
    return;
  }
  if (project.name.empty()) project.name = llvm::sys::path::stem(definition->ImportName);

  std::set<std::string> selected(project.selection.functions.begin(), project.selection.functions.end());
  std::vector<std::string> ignored;
  for (const llvm::object::COFFShortExport& entry : definition->Exports) {
    if (entry.Data) {
      ignored.push_back("the variable " + entry.Name);
      continue;
    }
    if (entry.Ordinal != 0 && !llvm::is_contained(ignored, "the ordinals")) ignored.emplace_back("the ordinals");
    const std::string function = undecorated(entry.Name);
    const std::string name = entry.ExtName.empty() ? function : undecorated(entry.ExtName);
    if (selected.insert(function).second) project.selection.functions.push_back(function);
    const auto [first, last] = project.selection.aliases.equal_range(function);
    if (std::none_of(first, last, [&](const auto& alias) { return alias.second == name; }))
      project.selection.aliases.emplace(function, name);
  }
  if (!ignored.empty())
    diagnostics.add({Severity::note, Code::project, whole, "kernelbind ignores " + llvm::join(ignored, "; "), {}, {}});
}

}  // namespace kbt
