#include "analysis/source/files.h"

#include <clang/Lex/Preprocessor.h>

#include <filesystem>

namespace kbt {

using namespace clang;
namespace fs = std::filesystem;

namespace {

fs::path normal(StringRef path) { return fs::absolute(path.str()).lexically_normal(); }

class Collector {
 public:
  Collector(Unit& unit, const Parsed& parsed, const std::string& root, std::vector<Survey>& surveys)
      : unit_(unit), parsed_(parsed), root_(root), surveys_(surveys) {}

  void run() {
    const SourceManager& sources = unit_.sources();
    if (const OptionalFileEntryRef main = sources.getFileEntryRefForID(sources.getMainFileID())) {
      add(*main, normal(main->getName()).lexically_relative(root_));
    }
    for (const Inclusion& inclusion : parsed_.inclusions) record(inclusion);
    for (const SourceLocation hash : parsed_.toolkit_includes) {
      if (const Landmark* line = line_of(hash)) unit_.file_at(hash)->toolkit_includes.insert(line->span.begin);
    }
  }

 private:
  int add(FileEntryRef entry, const fs::path& name) {
    const auto [slot, fresh] = unit_.user_files.try_emplace(&entry.getFileEntry(), 0);
    if (!fresh) return slot->second;
    std::vector<SourceFile>& files = unit_.source.files;
    const std::string path = normal(entry.getName()).string();
    slot->second = static_cast<int>(std::ranges::find(files, path, &SourceFile::path) - files.begin());
    if (slot->second < static_cast<int>(files.size())) return slot->second;

    SourceFile& file = files.emplace_back();
    file.path = path;
    file.name = name.lexically_normal().generic_string();
    const StringRef text = unit_.ast.getSourceManager().getMemoryBufferForFileOrFake(entry).getBuffer();
    const Respelling* respelling = unit_.overlay.respelling(text);
    file.text = respelling ? respelling->original : text.str();
    for (const LaunchText& launch : respelling ? respelling->launches : std::vector<LaunchText>())
      file.launches.push_back({launch.begin, {launch.open, launch.configuration}, {launch.close, launch.end}});
    Survey& found = surveys_.emplace_back(survey(file.text, unit_.ast.getLangOpts()));
    file.macros = std::move(found.macros);
    file.landmarks = std::move(found.landmarks);
    file.directives = std::move(found.directives);
    file.shared_arrays = std::move(found.shared_arrays);
    found.has_global |= !file.launches.empty();
    found.has_host_code |= found.has_global;
    if (!parsed_.preprocessor.isMacroDefined("NDEBUG")) file.asserts = std::move(found.asserts);
    unit_.source.uses_halves |= found.mentions_halves;
    unit_.source.tests_ndebug |= found.tests_ndebug;
    return slot->second;
  }

  // Where a header lies is part of the checkout only if it is under the root, or was reached from a file that is.
  fs::path name_of(const Inclusion& inclusion, const SourceFile* includer) const {
    fs::path relative = normal(inclusion.file.getName()).lexically_relative(root_);
    if (!relative.empty() && *relative.begin() != "..") return relative;
    const fs::path spelling = inclusion.spelling;
    if (spelling.is_absolute()) return spelling.filename();
    return inclusion.beside_includer && includer ? fs::path(includer->name).parent_path() / spelling : spelling;
  }

  const Landmark* line_of(SourceLocation hash) const {
    const SourceFile* file = unit_.file_at(hash);
    if (!file) return nullptr;
    const unsigned offset = unit_.sources().getFileOffset(hash);
    const auto line = llvm::find_if(file->landmarks, [&](const Landmark& landmark) {
      return landmark.kind == Landmark::Kind::include && landmark.span.begin <= offset && offset < landmark.span.end;
    });
    return line == file->landmarks.end() ? nullptr : &*line;
  }

  void record(const Inclusion& inclusion) {
    const int target = add(inclusion.file, name_of(inclusion, unit_.file_at(inclusion.hash)));
    SourceFile* includer = unit_.file_at(inclusion.hash);
    if (!includer) {
      std::vector<int>& forced = unit_.source.forced_includes;
      if (!llvm::is_contained(forced, target)) forced.push_back(target);
      return;
    }
    const Landmark* line = line_of(inclusion.hash);
    if (!line) {
      unit_.error(Code::unsupported_construct, inclusion.hash,
                  "a header of your own must be included with a plain #include");
      return;
    }
    int& entered = includer->includes.try_emplace(line->span.begin, -1).first->second;
    if (!inclusion.entered) return;
    if (entered >= 0 && entered != target) {
      unit_.error(Code::inconsistent_declaration, inclusion.hash,
                  "this #include names more than one file; write an #include for each, under #if");
    }
    entered = target;
  }

  Unit& unit_;
  const Parsed& parsed_;
  fs::path root_;
  std::vector<Survey>& surveys_;
};

}  // namespace

void collect_files(Unit& unit, const Parsed& parsed, const std::string& root, std::vector<Survey>& surveys) {
  Collector(unit, parsed, root, surveys).run();
}

}  // namespace kbt
