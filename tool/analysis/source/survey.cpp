#include "analysis/source/survey.h"

#include "analysis/source/conditions.h"

namespace kbt {

using namespace clang;

namespace {

bool is_hint(StringRef word) {
  return word == "_Pragma" || word == "__pragma" || word.starts_with("__restrict") || word == "__attribute__";
}

// Finds `extern __shared__ T name[];`, one token at a time. It may be in a macro's body.
class SharedArrayFinder {
 public:
  void see(const RawToken& previous, const RawToken& token, std::map<Span, edit::DynamicSharedArray>& found) {
    if (token.text == "extern") array_ = {token.span, 0};
    is_shared_ |= token.text == "__shared__";
    if (token.kind == tok::l_square && previous.kind == tok::raw_identifier) name_ = previous.span;
    if (array_ && token.kind == tok::r_square) array_->declarator_end = token.span.end;
    if (array_ && (token.kind == tok::semi || token.kind == tok::comma)) {
      if (is_shared_ && array_->declarator_end > 0) found.emplace(name_, *array_);
      array_->declarator_end = 0;
    }
    if (token.kind == tok::semi || token.kind == tok::l_brace) *this = {};
  }

 private:
  std::optional<edit::DynamicSharedArray> array_;
  Span name_;
  bool is_shared_ = false;
};

class Surveyor {
 public:
  Surveyor(const std::string& text, const LangOptions& language, llvm::function_ref<bool(unsigned)> is_skipped)
      : text_(text),
        lexer_({}, language, text.data(), text.data(), text.data() + text.size()),
        is_skipped_(is_skipped) {}

  Survey run() {
    Token token;
    for (lexer_.LexFromRawLexer(token); token.isNot(tok::eof); lexer_.LexFromRawLexer(token))
      token.is(tok::hash) && token.isAtStartOfLine() ? directive(raw(token)) : code(raw(token));
    return std::move(result_);
  }

 private:
  using Kind = Landmark::Kind;

  // Who reads a branch. Each is less likely to be compiled than the one before.
  enum class Readers {
    this_reading,
    nvcc,            // Skipped here, by a condition that nvcc may resolve in another way.
    other_platform,  // Skipped here, by a condition on the platform.
    other_macros,    // Skipped, unless the user's own macros change.
    nobody,          // As under `#if 0`. It is no more than a comment.
  };

  // How far into the declarations the code has come.
  struct Position {
    int depth = 0;  // Of braces.
    bool between_declarations = true;
  };

  struct Group {
    unsigned begin;
    Readers outer;
    Position start;  // Where each branch starts, so `#if A  f() {  #else  g() {  #endif` opens one brace.
    Position end;    // Where the last branch that may be compiled ended.
    Condition condition;
    StringRef guard;      // The macro that it tests, if it may be the file's include guard.
    unsigned branch = 0;  // Where the current branch starts.
  };

  RawToken raw(const Token& token) {
    const auto end = static_cast<unsigned>(lexer_.getBufferLocation() - text_.data());
    const Span span{end - token.getLength(), end};
    return {token.getKind(), StringRef(text_).slice(span.begin, span.end), span};
  }

  bool at_top_level() const { return position_.depth == 0 && position_.between_declarations; }

  // Looks for `assert(` and `extern __shared__`, in code and in the bodies of macros.
  void note_syntax(const RawToken& token) {
    if (token.kind == tok::l_paren && previous_.text == "assert") result_.asserts.push_back(previous_.span);
    shared_arrays_.see(previous_, token, result_.shared_arrays);
    previous_ = token;
  }

  void note_name(const RawToken& token, Readers readers) {
    if (token.kind != tok::raw_identifier || readers >= Readers::other_macros) return;
    result_.tests_gpu |= is_gpu_macro(token.text);
    result_.tests_ndebug |= token.text == "NDEBUG";
    // Any such name may be CUDA's. A wrong guess costs only an #include.
    result_.mentions_halves |= token.text.contains("half") || token.text.contains("bfloat16");
    if (readers == Readers::nvcc) result_.names_for_nvcc.insert(token.text.str());
  }

  void code(const RawToken& token) {
    if (readers_ == Readers::nobody) return;
    if (!in_code_) result_.landmarks.push_back({Kind::code, point(after_directive_), at_top_level()});
    has_code_ = in_code_ = true;
    position_.depth += static_cast<int>(token.kind == tok::l_brace) - static_cast<int>(token.kind == tok::r_brace);
    // A macro that declares something may end with its parenthesis.
    position_.between_declarations =
        token.kind == tok::semi || token.kind == tok::r_brace || token.kind == tok::r_paren;
    note_syntax(token);
    note_name(token, readers_);
  }

  void directive(const RawToken& hash) {
    std::vector<RawToken> words;
    Token token;
    lexer_.setParsingPreprocessorDirective(true);
    for (lexer_.LexFromRawLexer(token); !token.isOneOf(tok::eod, tok::eof); lexer_.LexFromRawLexer(token))
      words.push_back(raw(token));
    lexer_.setParsingPreprocessorDirective(false);
    Span line{hash.span.begin, static_cast<unsigned>(lexer_.getBufferLocation() - text_.data())};
    if (line.end > 0 && text_[line.end - 1] == '\r' && text_[line.end] == '\n') ++line.end;
    while (line.begin > 0 && (text_[line.begin - 1] == ' ' || text_[line.begin - 1] == '\t')) --line.begin;
    in_code_ = false;
    after_directive_ = line.end;
    previous_ = hash;
    if (words.empty()) return;

    const StringRef name = words[0].text;
    const ArrayRef<RawToken> rest = ArrayRef(words).drop_front();
    if (name == "if" || name == "ifdef" || name == "ifndef") {
      open_group(line, name, rest);
    } else if ((name == "else" || name.starts_with("elif")) && !groups_.empty()) {
      next_branch(line, rest);
    } else if (name == "endif" && !groups_.empty()) {
      close_group(line);
    } else if (readers_ != Readers::nobody) {
      plain_directive(line, name, rest);
    }
  }

  void plain_directive(Span line, StringRef name, ArrayRef<RawToken> rest) {
    const StringRef first = rest.empty() ? "" : rest[0].text;
    if (name != "pragma" || (first != "unroll" && first != "omp")) result_.directives.push_back(line);
    if (name == "include") result_.landmarks.push_back({Kind::include, line, at_top_level()});
    if (name == "pragma" && first == "once") result_.landmarks.push_back({Kind::pragma_once, line, at_top_level()});
    result_.has_directives_for_nvcc |= readers_ == Readers::nvcc && (name == "include" || name == "define");
    for (const RawToken& word : rest) note_name(word, readers_);
    if (name != "define" || rest.empty()) return;
    result_.macros.insert(first.str());
    // A guard's name often starts with an underscore, but no compiler defines it.
    if (!has_code_ && groups_.size() == 1 && groups_.back().guard == first)
      groups_.back().condition.is_uncertain = false;
    if (rest.size() > 1 && !is_hint(rest[1].text))
      result_.definitions.push_back({first.str(), {rest[0].span.end, line.end}});
    for (const RawToken& word : rest.drop_front()) note_syntax(word);
  }

  void add_conditional(Kind kind, Span line) {
    if (groups_.back().outer == Readers::nobody) return;
    result_.directives.push_back(line);
    result_.landmarks.push_back({kind, line, at_top_level()});
  }

  void open_group(Span line, StringRef name, ArrayRef<RawToken> condition) {
    const StringRef guard = name == "ifndef" && !condition.empty() && groups_.empty() ? condition[0].text : "";
    groups_.push_back({line.begin, readers_, position_, position_, read_condition(condition), guard});
    add_conditional(Kind::if_, line);
    start_branch(line, condition);
  }

  // `condition` is empty for an #else.
  void next_branch(Span line, ArrayRef<RawToken> condition) {
    end_branch(line);
    add_conditional(Kind::else_, line);
    Group& group = groups_.back();
    group.condition |= read_condition(condition);
    group.condition.needs_newer_gpu &= !condition.empty();
    position_ = group.start;
    start_branch(line, condition);
  }

  void start_branch(Span line, ArrayRef<RawToken> condition) {
    Group& group = groups_.back();
    group.branch = line.end;
    for (const RawToken& word : condition) note_name(word, group.outer);
    // The preprocessor says nothing of the groups inside a branch that it skipped.
    const bool is_decided = group.outer == Readers::this_reading;
    const bool is_zero = condition.size() == 1 && condition[0].text == "0";
    if (is_zero || (is_decided && !group.condition.has_macros && is_skipped_(line.end))) {
      readers_ = Readers::nobody;
    } else if (!is_decided || !is_skipped_(line.end)) {
      readers_ = group.outer;
    } else {
      readers_ = group.condition.may_differ_for_nvcc ? Readers::nvcc
                 : group.condition.is_uncertain      ? Readers::other_platform
                                                     : Readers::other_macros;
    }
  }

  // The braces of a branch that is not compiled need not be balanced.
  void end_branch(Span line) {
    Group& group = groups_.back();
    if (readers_ == Readers::nobody && group.outer != Readers::nobody)
      result_.disabled.push_back({group.branch, line.begin});
    if (readers_ < Readers::other_macros || readers_ == group.outer) group.end = position_;
    position_ = group.end;
  }

  void close_group(Span line) {
    end_branch(line);
    add_conditional(Kind::endif, line);
    const Group group = groups_.pop_back_val();
    readers_ = group.outer;
    if (readers_ >= Readers::other_macros) return;
    const Span span{group.begin, line.end};
    result_.tests_architecture |= group.condition.tests_architecture;
    if (group.condition.is_uncertain) result_.uncertain_groups.push_back(span);
    if (group.condition.tests_nvcc) result_.nvcc_groups.push_back(span);
    if (group.condition.tests_device) result_.device_groups.push_back(span);
    if (group.condition.needs_newer_gpu) result_.newer_gpu_groups.push_back(span);
  }

  const std::string& text_;
  Lexer lexer_;
  llvm::function_ref<bool(unsigned)> is_skipped_;
  Survey result_;
  RawToken previous_{tok::unknown, {}, {}};
  SharedArrayFinder shared_arrays_;
  llvm::SmallVector<Group> groups_;  // Those that are open, innermost last.
  Readers readers_ = Readers::this_reading;
  Position position_;
  bool has_code_ = false;
  bool in_code_ = false;  // Since the last directive.
  unsigned after_directive_ = 0;
};

}  // namespace

bool encloses_any(const std::vector<Span>& groups, Span text) {
  return llvm::any_of(groups, [&](const Span& group) { return text.begin < group.begin && group.end <= text.end; });
}

Survey survey(const std::string& text, const LangOptions& language, llvm::function_ref<bool(unsigned)> is_skipped) {
  return Surveyor(text, language, is_skipped).run();
}

}  // namespace kbt
