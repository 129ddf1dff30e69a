#include "analysis/source/landmarks.h"

namespace kbt {

using namespace clang;

namespace {

struct RawToken {
  tok::TokenKind kind;
  StringRef text;
  Span span;
};

bool is_hint(StringRef word) {
  return word == "_Pragma" || word == "__pragma" || word.starts_with("__restrict") || word == "__attribute__";
}

class Surveyor {
 public:
  Surveyor(const std::string& text, const LangOptions& language)
      : text_(text), lexer_({}, language, text.data(), text.data(), text.data() + text.size()) {}

  Survey run() {
    Token token;
    for (lexer_.LexFromRawLexer(token); token.isNot(tok::eof); lexer_.LexFromRawLexer(token)) {
      if (token.is(tok::hash) && token.isAtStartOfLine()) {
        directive(current(token));
      } else {
        code(current(token));
      }
    }
    return std::move(result_);
  }

 private:
  using Kind = Landmark::Kind;

  struct Group {
    unsigned begin;
    int depth;
    bool between_declarations;
    bool uncertain;
    bool tests_nvcc = false;
    bool tests_device = false;
    bool needs_newer_gpu = false;
  };

  RawToken current(const Token& token) {
    const auto end = static_cast<unsigned>(lexer_.getBufferLocation() - text_.data());
    const Span span{end - token.getLength(), end};
    const RawToken raw{token.getKind(), StringRef(text_).slice(span.begin, span.end), span};
    if (raw.kind == tok::l_paren && previous_.text == "assert" && !naming_macro_)
      result_.asserts.insert(previous_.span);
    if (raw.kind == tok::raw_identifier) {
      naming_macro_ = previous_.text == "define";
      result_.tests_gpu |= raw.text == "__CUDA_ARCH__" || raw.text == "__CUDACC__" || raw.text == "__NVCC__" ||
                           raw.text.starts_with("__CUDACC_VER") || raw.text == "CUDART_VERSION";
      const bool is_tested = naming_macro_ || previous_.text == "undef" || previous_.text == "ifdef" ||
                             previous_.text == "ifndef" || previous_.text == "defined";
      result_.has_global |= raw.text == "__global__" && !is_tested;
      result_.has_host_code |= result_.has_global || raw.text == "KB_EXPORT" || raw.text == "dllexport" ||
                               raw.text == "visibility" || (raw.text == "__constant__" && !is_tested);
      result_.has_our_marks |= raw.text == "KB_KERNEL" || raw.text == "KB_EXPORT";
      result_.tests_ndebug |= raw.text == "NDEBUG";
      result_.mentions_halves |= raw.text.contains("half") || raw.text.contains("bfloat16");
    }
    find_shared_array(raw);
    previous_ = raw;
    return raw;
  }

  void find_shared_array(const RawToken& token) {
    if (token.text == "extern") array_ = SharedArray{token.span, {}, 0};
    is_shared_ |= token.text == "__shared__";
    if (array_ && token.kind == tok::l_square && previous_.kind == tok::raw_identifier) array_->name = previous_.span;
    if (array_ && token.kind == tok::r_square) array_->end = token.span.end;
    if (token.kind == tok::semi || token.kind == tok::comma) {
      if (array_ && is_shared_ && array_->end > 0) result_.shared_arrays.push_back(*array_);
      if (array_) array_->end = 0;
    }
    if (token.kind == tok::semi || token.kind == tok::l_brace) {
      array_.reset();
      is_shared_ = false;
    }
  }

  bool at_top_level() const { return depth_ == 0 && between_declarations_; }

  void code(const RawToken& token) {
    if (!in_code_) result_.landmarks.push_back({Kind::code, {after_directive_, after_directive_}, at_top_level()});
    in_code_ = true;
    depth_ += static_cast<int>(token.kind == tok::l_brace) - static_cast<int>(token.kind == tok::r_brace);
    // A macro that declares something may end with its parenthesis.
    between_declarations_ = token.kind == tok::semi || token.kind == tok::r_brace || token.kind == tok::r_paren;
  }

  void directive(const RawToken& hash) {
    std::vector<RawToken> words;
    Token token;
    lexer_.setParsingPreprocessorDirective(true);
    for (lexer_.LexFromRawLexer(token); !token.isOneOf(tok::eod, tok::eof); lexer_.LexFromRawLexer(token)) {
      words.push_back(current(token));
    }
    lexer_.setParsingPreprocessorDirective(false);
    auto end = static_cast<unsigned>(lexer_.getBufferLocation() - text_.data());
    if (end > 0 && text_[end - 1] == '\r' && text_[end] == '\n') ++end;
    unsigned begin = hash.span.begin;
    while (begin > 0 && (text_[begin - 1] == ' ' || text_[begin - 1] == '\t')) --begin;
    in_code_ = false;
    after_directive_ = end;
    if (words.empty()) return;

    const auto add = [&](Kind kind) { result_.landmarks.push_back({kind, {begin, end}, at_top_level()}); };
    const StringRef name = words[0].text;
    if (name != "pragma" || words.size() < 2 || (words[1].text != "unroll" && words[1].text != "omp"))
      result_.directives.push_back({begin, end});
    if (name == "define" && words.size() > 1) result_.macros.insert(words[1].text.str());
    if (name == "define" && words.size() > 2 && !is_hint(words[2].text))
      result_.definitions.push_back({words[1].text.str(), {words[1].span.end, end}});
    if (name == "include") add(Kind::include);
    if (name == "pragma" && words.size() > 1 && words[1].text == "once") add(Kind::pragma_once);
    if (name.starts_with("if")) {
      add(Kind::if_);
      groups_.push_back({begin, depth_, between_declarations_, is_uncertain(words)});
      classify(words, groups_.back());
    } else if (name.starts_with("el") && !groups_.empty()) {
      add(Kind::else_);
      // Each branch starts where the first did, so `#if A  f() {  #else  g() {  #endif` opens one brace.
      depth_ = groups_.back().depth;
      between_declarations_ = groups_.back().between_declarations;
      groups_.back().uncertain |= is_uncertain(words);
      groups_.back().needs_newer_gpu &= name != "else";
      classify(words, groups_.back());
    } else if (name == "endif" && !groups_.empty()) {
      add(Kind::endif);
      const Group& group = groups_.back();
      if (group.uncertain) result_.uncertain_groups.push_back({group.begin, end});
      if (group.tests_nvcc) result_.nvcc_groups.push_back({group.begin, end});
      if (group.tests_device) result_.device_groups.push_back({group.begin, end});
      if (group.needs_newer_gpu) result_.newer_gpu_groups.push_back({group.begin, end});
      groups_.pop_back();
    }
  }

  static void classify(const std::vector<RawToken>& words, Group& group) {
    for (std::size_t k = 0; k < words.size(); ++k) {
      group.tests_nvcc |= words[k].text == "__NVCC__";
      if (words[k].text != "__CUDA_ARCH__") continue;
      group.tests_device = true;
      unsigned number = 0;
      if (k + 2 < words.size() && !words[k + 1].text.starts_with("<") && !words[k + 2].text.getAsInteger(10, number))
        group.needs_newer_gpu |= number + static_cast<unsigned>(words[k + 1].text == ">") > kOldestGpu;
    }
  }

  // Whether a condition depends on the compiler, the platform or the kind of build.
  bool is_uncertain(const std::vector<RawToken>& words) {
    const bool has_number =
        llvm::any_of(words, [](const RawToken& word) { return word.kind == tok::numeric_constant; });
    bool uncertain = false;
    for (const RawToken& word : words) {
      const StringRef name = word.text;
      if (name == "__CUDA_ARCH__") {
        result_.tests_architecture |= has_number;
        uncertain |= has_number;
      } else if (name != "__CUDACC__" && name != "__NVCC__" && name != "__cplusplus") {
        const bool is_guard = words[0].text == "ifndef" && result_.landmarks.size() == 1;
        uncertain |=
            word.kind == tok::raw_identifier && !is_guard &&
            (name.starts_with("_") || name.starts_with("KB_") || name == "CUDA_VERSION" || name == "CUDART_VERSION");
      }
    }
    return uncertain;
  }

  const std::string& text_;
  Lexer lexer_;
  Survey result_;
  RawToken previous_{tok::unknown, {}, {}};
  bool naming_macro_ = false;
  std::optional<SharedArray> array_;
  bool is_shared_ = false;
  std::vector<Group> groups_;
  int depth_ = 0;
  bool between_declarations_ = true;
  bool in_code_ = false;
  unsigned after_directive_ = 0;
};

}  // namespace

bool encloses_any(const std::vector<Span>& groups, Span text) {
  return llvm::any_of(groups, [&](const Span& group) { return text.begin < group.begin && group.end <= text.end; });
}

bool overlaps_any(const std::vector<Span>& groups, Span text) {
  return llvm::any_of(groups, [&](const Span& group) { return group.begin < text.end && text.begin < group.end; });
}

Survey survey(const std::string& text, const LangOptions& language) { return Surveyor(text, language).run(); }

}  // namespace kbt
