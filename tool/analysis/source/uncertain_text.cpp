#include "analysis/source/uncertain_text.h"

namespace kbt {

using namespace clang;

namespace {

std::string word_of(const Token& token) { return token.is(tok::raw_identifier) ? token.getRawIdentifier().str() : ""; }

}  // namespace

// Every compiler defines __GNUC__ and __GNUC_MINOR__, each with its own values.
UncertainText::UncertainText(const Unit& unit, ArrayRef<Survey> surveys)
    : unit_(unit), surveys_(surveys), macros_{"__GNUC__", "__GNUC_MINOR__"} {
  for (const auto& [file, survey] : llvm::zip(unit.source.files, surveys)) {
    std::set<Span>& groups = groups_[&file];
    groups.insert(survey.uncertain_groups.begin(), survey.uncertain_groups.end());
    if (unit.source.is_cuda) groups.insert(survey.nvcc_groups.begin(), survey.nvcc_groups.end());
  }
  const auto count = [&] {
    std::size_t sum = macros_.size() + switches_.size();
    for (const auto& [file, groups] : groups_) sum += groups.size();
    return sum;
  };
  for (std::size_t known = 0; std::exchange(known, count()) != count();) {
    for (const auto& [file, survey] : llvm::zip(unit.source.files, surveys)) spread(file, survey);
  }
  for (SourceFile& file : unit.source.files) {
    for (const Span& group : groups_[&file]) find_overloads(file, group);
  }
}

// The tokens of the text in each branch that some build may compile.
void UncertainText::each_raw_token(const Anchor& text, llvm::function_ref<void(const Token&)> visit) const {
  std::string copy = StringRef(text.file->text).slice(text.span.begin, text.span.end).str();
  for (const Span dead : surveys_[text.file - unit_.source.files.data()].disabled) {
    if (text.span.contains(dead)) std::fill_n(&copy[dead.begin - text.span.begin], dead.end - dead.begin, '\n');
  }
  Lexer lexer({}, unit_.ast.getLangOpts(), copy.data(), copy.data(), copy.data() + copy.size());
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) visit(token);
}

// One of `names` that is a token of the text, or null.
const std::string* UncertainText::first_mentioned(const Anchor& text, const std::set<std::string>& names) const {
  const std::string* first = nullptr;
  each_raw_token(text, [&](const Token& token) {
    if (const auto found = names.find(word_of(token)); !first && found != names.end()) first = &*found;
  });
  return first;
}

bool UncertainText::overlaps(const Anchor& text) const {
  return llvm::any_of(groups_.at(text.file),
                      [&](const Span& group) { return group.begin < text.span.end && text.span.begin < group.end; });
}

const std::string* UncertainText::macro_in(const Anchor& text) const { return first_mentioned(text, macros_); }

// One step from what is known to be uncertain to what depends on it.
void UncertainText::spread(SourceFile& file, const Survey& survey) {
  for (const auto& [name, rest] : survey.definitions) {
    if (!overlaps({&file, rest}) && !macro_in({&file, rest})) continue;
    macros_.insert(name);
    switches_.insert(name);
  }
  for (const Span& directive : file.directives) {
    if (!overlaps({&file, directive})) continue;
    std::vector<std::string> words;
    each_raw_token({&file, directive}, [&](const Token& token) { words.push_back(word_of(token)); });
    if (words.size() > 2 && (words[1] == "define" || words[1] == "undef")) switches_.insert(words[2]);
  }
  for (const auto& [line, position] : file.includes) {
    if (position < 0 || !overlaps({&file, {line, line + 1}})) continue;
    const SourceFile& included = unit_.source.files[position];
    groups_[&included].insert({0, static_cast<unsigned>(included.text.size())});
  }
  add_groups_on_switches(file);
}

void UncertainText::add_groups_on_switches(SourceFile& file) {
  struct OpenGroup {
    unsigned begin;
    bool is_uncertain = false;
  };
  std::vector<OpenGroup> open;
  for (const auto& [kind, line, at_top_level] : file.landmarks) {
    if (kind == Landmark::Kind::if_) open.push_back({line.begin});
    if (open.empty()) continue;
    if (kind == Landmark::Kind::if_ || kind == Landmark::Kind::else_)
      open.back().is_uncertain |= first_mentioned({&file, line}, switches_) != nullptr;
    if (kind != Landmark::Kind::endif) continue;
    if (open.back().is_uncertain) groups_[&file].insert({open.back().begin, line.end});
    open.pop_back();
  }
}

// A name before ( or < is taken for a declaration, unless it is in a body, a parameter list or a directive.
void UncertainText::find_overloads(SourceFile& file, Span group) {
  std::vector<bool> brackets;  // True for the brace of a namespace.
  bool opens_namespace = false;
  bool in_directive = false;
  std::string previous;
  each_raw_token({&file, group}, [&](const Token& token) {
    if (token.isAtStartOfLine()) in_directive = token.is(tok::hash);
    if (in_directive) return;
    if (token.isOneOf(tok::l_paren, tok::less) && !previous.empty() && !llvm::is_contained(brackets, false))
      overloaded_.insert(previous);
    if (token.isOneOf(tok::l_paren, tok::l_brace)) brackets.push_back(opens_namespace);
    if (token.isOneOf(tok::r_paren, tok::r_brace) && !brackets.empty()) brackets.pop_back();
    // An operator's name is its keyword alone.
    if (previous == "operator" && !llvm::is_contained(brackets, false)) overloaded_.insert(previous);
    previous = word_of(token);
    opens_namespace = previous == "namespace" || (opens_namespace && !token.isOneOf(tok::l_brace, tok::semi));
  });
}

}  // namespace kbt
