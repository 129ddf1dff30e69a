#include "compile/openings.h"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include "model/shared_starts.h"

namespace kbt {
namespace {

struct Directive {
  std::vector<llvm::StringRef> words;  // Those after the `#`.
  llvm::StringRef text;
  std::size_t end;  // The offset of the next line.

  llvm::StringRef word(std::size_t k) const { return k < words.size() ? words[k] : ""; }
};

// The directives that come before the first code.
std::vector<Directive> leading_directives(llvm::StringRef text) {
  clang::LangOptions language;
  language.LineComment = 1;
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  std::vector<Directive> directives;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.is(clang::tok::hash); lexer.LexFromRawLexer(token)) {
    const std::size_t begin = lexer.getCurrentBufferOffset() - token.getLength();
    Directive& directive = directives.emplace_back();
    lexer.setParsingPreprocessorDirective(true);
    for (lexer.LexFromRawLexer(token); !token.isOneOf(clang::tok::eod, clang::tok::eof); lexer.LexFromRawLexer(token))
      directive.words.push_back(text.substr(lexer.getCurrentBufferOffset() - token.getLength(), token.getLength()));
    directive.end = lexer.getCurrentBufferOffset();
    directive.text = text.slice(begin, directive.end);
  }
  return directives;
}

// Whether the directive means the same in a header of its own. A precompiled header forgets what some pragmas did.
bool can_move(const Directive& directive) {
  if (directive.word(0) == "pragma") return directive.word(1) == "comment" || directive.word(1) == "warning";
  if (directive.word(0) == "include") return directive.word(1) == "<";
  return directive.word(0) == "define" || !llvm::is_contained(directive.words, "__LINE__");
}

// A place after an #include at which the text can be cut.
struct Cut {
  std::size_t offset;
  std::size_t open_guards;
  const Directive* last_line;  // The last #line before it, or null.
};

// A text's leading directives, in pieces that each end at a cut.
struct Pieces {
  std::vector<std::string> texts;  // Without #line, which names the source.
  std::vector<Cut> cuts;
};

// Inside a conditional group there is a cut only if the group is an include guard, whose branch is nearly always taken.
Pieces cut_into_pieces(llvm::ArrayRef<Directive> directives) {
  Pieces pieces;
  std::string piece;
  bool has_include = false;
  std::vector<bool> are_guards;  // For each open group.
  const Directive* last_line = nullptr;
  for (; !directives.empty() && can_move(directives.front()); directives = directives.drop_front()) {
    const Directive& directive = directives.front();
    const llvm::StringRef name = directive.word(0);
    if (name == "line") {
      last_line = &directive;
      continue;
    }
    if (name.starts_with("if")) {
      are_guards.push_back(directives.size() > 1 && directives[1].word(0) == "define" &&
                           llvm::is_contained(directive.words, directives[1].word(1)));
    } else if (name.starts_with("el") && !are_guards.empty()) {
      are_guards.back() = false;
    } else if (name == "endif" && !are_guards.empty()) {
      are_guards.pop_back();
    }
    piece += directive.text;
    has_include |= name == "include";
    if (!has_include || llvm::is_contained(are_guards, false)) continue;
    pieces.texts.push_back(std::exchange(piece, {}));
    pieces.cuts.push_back({directive.end, are_guards.size(), last_line});
    has_include = false;
  }
  return pieces;
}

std::string repeated(llvm::StringRef line, std::size_t count) {
  return llvm::join(std::vector<llvm::StringRef>(count, line), "");
}

// The #line directive that gives the text after the cut the place that it had.
std::string line_after(llvm::StringRef text, const Cut& cut) {
  std::size_t number = 1;
  if (cut.last_line) cut.last_line->word(1).getAsInteger(10, number);
  number += text.slice(cut.last_line ? cut.last_line->end : 0, cut.offset).count('\n');
  return "#line " + std::to_string(number) + ' ' + (cut.last_line ? cut.last_line->word(2).str() : "") + '\n';
}

// The header closes the guards that are open at the cut, and the rest opens as many groups again. That is right only if
// their branches were taken, so otherwise the header does not compile.
Opening cut_after(llvm::StringRef text, const Pieces& pieces, std::size_t count) {
  const Cut& cut = pieces.cuts[count - 1];
  return {llvm::join(llvm::ArrayRef(pieces.texts).take_front(count), "") +
              repeated("#else\n#error\n#endif\n", cut.open_guards),
          repeated("#if 1\n", cut.open_guards) + line_after(text, cut) + text.substr(cut.offset).str()};
}

}  // namespace

std::vector<std::optional<Opening>> find_openings(const std::vector<std::string>& texts) {
  std::vector<std::vector<Directive>> directives;
  std::vector<Pieces> pieces;
  std::vector<std::vector<std::string>> starts;
  for (const std::string& text : texts) {
    pieces.push_back(cut_into_pieces(directives.emplace_back(leading_directives(text))));
    starts.push_back(pieces.back().texts);
  }
  std::vector<std::optional<Opening>> openings(texts.size());
  for (const auto& [k, length] : llvm::enumerate(shared_lengths(starts))) {
    // The first piece is the back end's header, which is precompiled in any case.
    if (length > 1) openings[k] = cut_after(texts[k], pieces[k], length);
  }
  return openings;
}

}  // namespace kbt
