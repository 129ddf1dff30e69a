#include "analysis/source/encoding.h"

#include <llvm/Support/JSON.h>

namespace kbt {

using namespace clang;

void check_encoding(const Unit& unit, FileID file, llvm::function_ref<bool(unsigned)> is_skipped) {
  const SourceManager& sources = unit.sources();
  const StringRef text = sources.getBufferData(file);
  if (llvm::json::isUTF8(text)) return;
  Lexer lexer(sources.getLocForStartOfFile(file), unit.ast.getLangOpts(), text.begin(), text.begin(), text.end());
  lexer.SetCommentRetentionState(true);
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    const unsigned offset = sources.getFileOffset(token.getLocation());
    StringRef rest = text.substr(offset, token.getLength());
    if (token.isNot(tok::comment) || !rest.starts_with("//")) continue;
    // A `//` comment has a further line only after a backslash.
    while (rest.contains('\n')) {
      const StringRef line = rest.split('\n').first.rtrim().drop_back();
      rest = rest.split('\n').second.ltrim(" \t\r");
      const bool loses_code =
          !rest.empty() && !rest.starts_with("//") && (rest.starts_with("#") || !is_skipped(offset));
      if (line.empty() || isASCII(line.back()) || !loses_code) continue;
      unit.error(Code::file_access, token.getLocation(),
                 "this comment is not UTF-8, and its last byte reads as a backslash, which makes the next line part of "
                 "the comment; save the file as UTF-8");
    }
  }
}

}  // namespace kbt
