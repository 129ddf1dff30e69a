#include "parse/launches.h"

#include <clang/Lex/Lexer.h>

#include <optional>

namespace kbt {
namespace {

struct Word {
  llvm::StringRef text;
  unsigned begin;
  bool is_name;
  bool starts_code;  // What precedes it is part of another line of the preprocessor, or the head of its #define.

  unsigned end() const { return begin + static_cast<unsigned>(text.size()); }
};

std::vector<Word> read_words(const std::string& text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = 1;
  language.LineComment = language.RawStringLiterals = 1;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  std::vector<Word> words;
  std::size_t hash = 0;
  bool in_directive = false;
  bool in_head = false;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const auto begin = static_cast<unsigned>(lexer.getBufferLocation() - text.data()) - token.getLength();
    Word word{llvm::StringRef(text).substr(begin, token.getLength()), begin, token.is(clang::tok::raw_identifier),
              in_directive && token.isAtStartOfLine()};
    // A line's continuation is part of the token after it.
    word.begin += static_cast<unsigned>(word.text.size() - word.text.ltrim("\\\r\n").size());
    word.text = word.text.ltrim("\\\r\n");
    if (token.isAtStartOfLine()) {
      in_directive = word.text == "#";
      in_head = false;
      hash = words.size();
    } else if (in_directive && words.size() == hash + 3 && words[hash + 1].text == "define") {
      in_head = word.text == "(" && !token.hasLeadingSpace();
      word.starts_code = !in_head;
    } else if (in_head && words.back().text == ")") {
      in_head = false;
      word.starts_code = true;
    }
    words.push_back(word);
  }
  return words;
}

// The line ends between the brackets of `<< <` or `>> >`. They are kept, so that later lines keep their numbers.
std::string line_ends(llvm::StringRef brackets) {
  std::string ends;
  for (std::size_t at = brackets.find('\n'); at != llvm::StringRef::npos; at = brackets.find('\n', at + 1))
    ends += brackets.take_front(at).rtrim('\r').ends_with("\\") ? "\\\n" : "\n";
  return ends;
}

class Respeller {
 public:
  explicit Respeller(Respelling& result) : result_(result), words_(read_words(result.original)) {}

  void run() {
    for (std::size_t k = 1; k + 1 < words_.size(); ++k) {
      if (is(k, "<<") && is(k + 1, "<") && !is(k - 1, "operator")) k = launch(k);
      if (is(k - 1, "]")) lambda(k);
    }
  }

 private:
  bool is(std::size_t k, llvm::StringRef text) const { return k < words_.size() && words_[k].text == text; }

  void blank(unsigned begin, unsigned end) {
    for (unsigned at = begin; at < end; ++at) {
      if (!llvm::StringRef("\\\r\n").contains(result_.text[at])) result_.text[at] = ' ';
    }
  }

  // Blanks the `__device__` of `[=] __device__ (int i) {...}`, where plain C++ allows no attribute.
  void lambda(std::size_t first) {
    std::size_t k = first;
    while (is(k, "__device__") || is(k, "__host__")) ++k;
    if (k > first && (is(k, "(") || is(k, "{") || is(k, "<"))) blank(words_[first].begin, words_[k - 1].end());
  }

  // The bracket that opens the one at `k`.
  std::optional<std::size_t> opener(std::size_t k) const {
    const bool is_angle = words_[k].text.starts_with(">");
    for (int round = 0, angle = 0;; --k) {
      round += static_cast<int>(is(k, ")") || is(k, "]")) - static_cast<int>(is(k, "(") || is(k, "["));
      if (round == 0) angle += is(k, ">>") ? 2 : static_cast<int>(is(k, ">")) - static_cast<int>(is(k, "<"));
      if (round == 0 && (!is_angle || angle == 0)) return k;
      if (k == 0 || words_[k].starts_code || is(k, ";")) return std::nullopt;
    }
  }

  // The first word of the expression that ends before `k`; `k` itself if there is none.
  std::size_t start_of_kernel(std::size_t k) const {
    if (k == 0 || words_[k].starts_code) return k;
    std::size_t first = k - 1;
    if (is(first, ")")) return opener(first).value_or(k);
    if (is(first, "]") || is(first, ">") || is(first, ">>")) return start_of_kernel(opener(first).value_or(k - 1));
    if (!words_[first].is_name) return k;
    if (first == 0 || words_[first].starts_code) return first;
    if (is(first - 1, "template")) --first;
    if (is(first - 1, "::") && (first < 2 || !words_[first - 2].is_name || is(first - 2, "else") ||
                                is(first - 2, "return") || is(first - 2, "do"))) {
      return first >= 2 && is(first - 2, ">") ? start_of_kernel(first - 1) : first - 1;
    }
    const bool continues = is(first - 1, "::") || is(first - 1, ".") || is(first - 1, "->") || is(first - 1, "##");
    return continues ? start_of_kernel(first - 1) : first;
  }

  // Respells the launch whose `<<` is at `open`, if it is one. Returns the last word that it took.
  std::size_t launch(std::size_t open) {
    std::size_t close = open + 2;
    int groups = 0;
    for (int depth = 0; depth > 0 || !is(close, ">>") || !is(close + 1, ">"); ++close) {
      if (close >= words_.size() || is(close, ";")) return open;
      // Brackets in an `#if 0` must not pair with ones after it.
      if (is(close - 1, "#"))
        groups += static_cast<int>(words_[close].text.starts_with("if")) - static_cast<int>(is(close, "endif"));
      if (groups < 0) return open;
      depth += static_cast<int>(is(close, "(")) - static_cast<int>(is(close, ")"));
    }
    const LaunchText found{words_[start_of_kernel(open)].begin, words_[open].begin, words_[open + 1].end(),
                           words_[close].begin, words_[close + 1].end()};
    if (!result_.launches.empty() && found.begin < result_.launches.back().end) return close + 1;
    result_.launches.push_back(found);
    if (found.begin == found.open) {
      blank(found.begin, found.end);
    } else {
      const llvm::StringRef original = result_.original;
      std::string text = "$(" + original.slice(found.configuration, found.close).str() + ")," +
                         original.slice(found.begin, found.open).str();
      text += line_ends(original.slice(found.open, found.configuration));
      text += line_ends(original.slice(found.close, found.end));
      text.resize(found.end - found.begin, ' ');
      result_.text.replace(found.begin, text.size(), text);
    }
    return close + 1;
  }

  Respelling& result_;
  std::vector<Word> words_;
};

}  // namespace

unsigned Respelling::original_offset(unsigned offset) const {
  const auto launch = std::ranges::upper_bound(launches, offset, {}, &LaunchText::end);
  if (launch == launches.end() || offset < launch->begin || launch->begin == launch->open) return offset;
  const unsigned configuration = launch->begin + 2;
  const unsigned kernel = configuration + (launch->close - launch->configuration) + 2;
  if (offset < configuration) return launch->begin;
  if (offset < kernel) return launch->configuration + (offset - configuration);
  return launch->begin + (offset - kernel);
}

Respelling respell(llvm::StringRef original) {
  Respelling result{original.str(), original.str(), {}};
  Respeller(result).run();
  return result;
}

}  // namespace kbt
