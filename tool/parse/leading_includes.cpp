#include "parse/leading_includes.h"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/JSON.h>

namespace kbt {

std::vector<IncludeLine> leading_includes(llvm::StringRef text) {
  clang::LangOptions language;
  language.LineComment = 1;
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  clang::Token token;
  const auto next_is = [&](clang::tok::TokenKind kind) {
    lexer.LexFromRawLexer(token);
    return token.is(kind);
  };
  std::vector<IncludeLine> lines;
  while (next_is(clang::tok::hash)) {
    const unsigned begin = lexer.getCurrentBufferOffset() - token.getLength();
    lexer.setParsingPreprocessorDirective(true);
    if (!next_is(clang::tok::raw_identifier) || token.getRawIdentifier() != "include") break;
    lexer.LexIncludeFilename(token);
    const unsigned name_end = lexer.getCurrentBufferOffset();
    if (token.isNot(clang::tok::header_name) || !next_is(clang::tok::eod)) break;
    const unsigned end = lexer.getCurrentBufferOffset();
    // Clang has to read a comment that is not UTF-8, to warn of it.
    if (!llvm::json::isUTF8(text.slice(lines.empty() ? 0 : lines.back().end, end))) break;
    lines.push_back({text.slice(begin, name_end).str(), begin, end});
  }
  return lines;
}

}  // namespace kbt
