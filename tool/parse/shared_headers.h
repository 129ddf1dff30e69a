// Lets the sources of one run share a parse of the headers with which they start. The first that needs such a start
// precompiles it, and each parse then loads that and skips the source's own #include lines.
#pragma once

#include <llvm/Support/FileUtilities.h>

#include <list>
#include <map>
#include <memory>

#include "parse/leading_includes.h"
#include "parse/parse.h"

namespace clang {
class ASTConsumer;
class CompilerInstance;
}  // namespace clang

namespace kbt {

// A precompiled start, with what the analysis would have learnt by watching Clang read it.
class SharedStart {
 public:
  // The file that the start is precompiled from has this text.
  static std::string text_of(llvm::ArrayRef<IncludeLine> lines);

  // The consumer for the parse of that file. It must see the end of the translation unit before `keep` is called.
  std::unique_ptr<clang::ASTConsumer> make_writer(clang::CompilerInstance& compiler);
  // Takes the result of that parse. `is_clean` says that Clang had nothing to report, which no later parse would hear.
  void keep(clang::CompilerInstance& compiler, const Parsed& parsed, bool is_clean);

  // Whether the user's headers have the same text for this source. They may have been repaired in another way.
  bool fits(const std::string& source, Overlay& overlay) const;
  // The precompiled header's path. Empty if each source has to read the headers by itself.
  const std::string& file() const { return file_; }

  // To be called before Clang loads the file, which would open the headers by other names, and not through the overlay.
  void open_headers(clang::CompilerInstance& compiler) const;
  // To be called after that. `lines` are the source's own.
  void replay(clang::CompilerInstance& compiler, llvm::ArrayRef<IncludeLine> lines, Parsed& parsed) const;

 private:
  class Writer;

  struct KeptInclusion {
    clang::SourceLocation hash;
    std::string file;
    std::string spelling;
    bool beside_includer;
    bool entered;
  };

  bool write(llvm::StringRef bytes);

  std::string file_;
  llvm::FileRemover remover_;
  std::map<std::string, std::uint64_t> hashes_;  // Of the text of each of the user's headers, by its name.
  // All places are those of the parse that precompiled the start.
  clang::SourceLocation first_line_;
  unsigned size_ = 0;  // How many places there are from there on.
  std::vector<KeptInclusion> inclusions_;
  std::vector<clang::SourceLocation> toolkit_includes_;
  std::vector<MissingHeader> missing_headers_;
  std::map<clang::SourceLocation, std::vector<clang::SourceRange>> skipped_;  // By the start of each file.
  std::vector<std::pair<clang::Token, std::string>> tokens_;                  // Each with its identifier, if any.
  // These are the precompiled header's numbers for declarations.
  std::vector<std::uint64_t> top_level_;
  std::vector<std::uint64_t> referenced_;  // Those of <kernelbind/kernel.h>'s functions that the headers name.
};

struct SharedHeaders {
  // By all that decides how the start is parsed, but for the texts of the user's headers.
  std::map<std::vector<std::string>, std::list<SharedStart>> starts;
};

}  // namespace kbt
