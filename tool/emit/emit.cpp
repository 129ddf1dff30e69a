#include "emit/emit.h"

#include <algorithm>

#include "emit/c_data.h"
#include "emit/csharp_data.h"
#include "emit/source_data.h"

namespace kbt {
namespace {

// Stands for the #line that follows the user's text, whose number is known only after rendering.
constexpr std::string_view kOwnLine = "\x01own line\x01";

void number_own_line(OutputFile& file) {
  const std::size_t at = file.text.rfind(kOwnLine);
  const auto next = std::ranges::count(std::string_view(file.text).substr(0, at), '\n') + 2;
  file.text.replace(at, kOwnLine.size(), "#line " + std::to_string(next) + " " + quote(file.name));
}

}  // namespace

std::vector<OutputFile> emit(const Library& library, const Interface& interface) {
  std::vector<OutputFile> files;
  const auto add = [&](const std::string& stem, const std::string& kind, const std::string& extension, Json data) -> OutputFile& {
    data["banner"] = std::string(kBanner) + library.name + ". Do not edit.";
    data["own_line"] = kOwnLine;
    return files.emplace_back(OutputFile{stem + extension, render(kind + extension, data)});
  };
  for (const Source& source : library.sources) {
    number_own_line(add(source.stem, "source", ".g.cu", source_data(library, interface, source, Backend::cuda)));
    number_own_line(add(source.stem, "source", ".g.cpp", source_data(library, interface, source, Backend::cpu)));
  }
  const Json c_layer = c_data(library, interface);
  for (const char* extension : {".g.h", ".exports.g.cpp", ".def"}) add(library.name, "library", extension, c_layer);
  add(library.name, "library", ".g.cs", csharp_data(library, interface));
  return files;
}

}  // namespace kbt
