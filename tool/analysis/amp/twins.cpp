#include "analysis/amp/twins.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/MapVector.h>

#include "analysis/amp/amp.h"
#include "analysis/amp/dispatchers.h"

namespace kbt {

using namespace clang;

namespace {

using Functions = std::vector<const FunctionDecl*>;

// The function that an explicit specialisation is of, or else the function itself.
FunctionDecl* origin_of(const FunctionDecl& function) {
  if (const FunctionTemplateDecl* generic = function.getPrimaryTemplate()) return generic->getTemplatedDecl();
  FunctionDecl* member = function.getInstantiatedFromMemberFunction();
  return member ? member : const_cast<FunctionDecl*>(&function);
}

// Sorts the declarations of functions into the lists that standard C++ takes for one function. Those that Clang
// rejected are in the AST too.
class DeclarationSorter : public ConstDynamicRecursiveASTVisitor {
 public:
  explicit DeclarationSorter(Sema& sema) : sema_(sema) {}

  bool VisitFunctionDecl(const FunctionDecl* function) override {
    if (isLambdaCallOperator(function) || !function->getType()->getAs<FunctionProtoType>()) return true;
    FunctionDecl* origin = origin_of(*function);
    std::vector<Functions>& overloads =
        by_name[{origin->getDeclContext()->getRedeclContext()->getPrimaryContext(), origin->getDeclName()}];
    const auto same = llvm::find_if(overloads, [&](const Functions& known) {
      return !sema_.IsOverload(origin, origin_of(*known.front()), /*UseMemberUsingDeclRules=*/false);
    });
    (same == overloads.end() ? overloads.emplace_back() : *same).push_back(function);
    return true;
  }

  llvm::MapVector<std::pair<const DeclContext*, DeclarationName>, std::vector<Functions>> by_name;

 private:
  Sema& sema_;
};

std::vector<Twins> find_twins(const Unit& unit) {
  DeclarationSorter sorter(unit.sema);
  each_declaration(unit, [&](const Decl& decl) { sorter.TraverseDecl(&decl); });
  std::vector<Twins> found;
  for (const std::vector<Functions>& overloads : llvm::make_second_range(sorter.by_name)) {
    for (const Functions& declarations : overloads) {
      Twins twins;
      bool overlap = false;  // C++ AMP refuses a function for both sides beside one for either.
      for (const FunctionDecl* function : declarations) {
        const bool is_amp = runs_on_accelerator(*function);
        overlap |= is_amp && !runs_only_on_accelerator(*function);
        Functions& side = is_amp ? twins.accelerator : twins.host;
        (origin_of(*function) == function ? side : twins.specializations).push_back(function);
      }
      if (!overlap && !twins.host.empty() && !twins.accelerator.empty()) found.push_back(std::move(twins));
    }
  }
  return found;
}

auto all_of_twins(const Twins& twins) {
  return llvm::concat<const FunctionDecl* const>(twins.host, twins.accelerator, twins.specializations);
}

// Works out the repairs of one pair of twins.
class Separator {
 public:
  Separator(const Unit& unit, const Twins& twins) : unit_(unit), twins_(twins), host_(*twins.host.front()) {
    const FunctionDecl& other = *twins.accelerator.front();
    if (!llvm::all_of(all_of_twins(twins), is_plain) || host_.isCXXInstanceMember() != other.isCXXInstanceMember()) {
      obstacle = "one is virtual, extern \"C\", a destructor or otherwise not a plain function";
    } else if (unit.ast.hasSameType(host_.getDeclaredReturnType(), other.getDeclaredReturnType()) &&
               !host_.getDeclaredReturnType()->getContainedAutoType()) {
      dispatch();
    } else if (host_.getIdentifier() && !host_.getDescribedFunctionTemplate()) {
      make_template();
    } else {
      obstacle = "they are operators or templates whose return types are not written alike";
    }
  }

  Repairs repairs;
  const char* obstacle = nullptr;  // Why the repairs cannot be made.

 private:
  static bool is_plain(const FunctionDecl* function) {
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    return !function->isExternC() && !function->isVariadic() && !function->isDefaulted() && !function->isDeleted() &&
           !function->getTrailingRequiresClause() &&
           !(method && (method->isVirtual() || method->isVolatile() || method->getRefQualifier() != RQ_None ||
                        method->isExplicitObjectMemberFunction() || isa<CXXDestructorDecl>(method)));
  }

  void add(std::optional<Anchor> place, Repair::Kind kind, const std::string& text) {
    if (place) repairs[place->file].insert({place->span, kind, text});
    if (!place) obstacle = "a macro writes part of their declarations";
  }
  void insert_before(SourceLocation token, const std::string& text) {
    SourceLocation at = token;
    while (at.isMacroID() && Lexer::isAtStartOfMacroExpansion(at, unit_.sources(), unit_.ast.getLangOpts(), &at)) {
    }
    const std::optional<Anchor> place = at.isFileID() ? unit_.anchor(at) : std::nullopt;
    add(place ? std::optional(Anchor{place->file, point(place->span.begin)}) : place, Repair::Kind::new_start, text);
  }
  void insert_after(SourceLocation token, const std::string& text) {
    const std::optional<Anchor> place = token.isFileID() ? unit_.anchor(token) : std::nullopt;
    add(place ? std::optional(Anchor{place->file, point(place->span.end)}) : place, Repair::Kind::inserted_text, text);
  }
  // A macro's argument is refused, because the macro may write both twins with it.
  void replace(SourceRange range, const std::string& text) {
    add(range.getBegin().isFileID() ? unit_.anchor(range) : std::nullopt, Repair::Kind::replaced, text);
  }

  // The first such word of the file's text from the token at `from` on, and before `limit` if that is valid.
  SourceLocation find_word(StringRef word, SourceLocation from, SourceLocation limit = {}) const {
    const SourceManager& sources = unit_.sources();
    for (SourceLocation at = sources.getExpansionLoc(from); at != limit;) {
      if (unit_.text(at) == word) return at;
      const std::optional<Token> next = Lexer::findNextToken(at, sources, unit_.ast.getLangOpts());
      if (!next || next->is(tok::eof)) break;
      at = next->getLocation();
    }
    return {};
  }
  SourceLocation last_token(const FunctionDecl& function) const {
    return function.doesThisDeclarationHaveABody() ? function.getEndLoc() : find_word(";", function.getEndLoc());
  }
  static SourceLocation first_token(const FunctionDecl& function) {
    const FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate();
    return generic ? generic->getBeginLoc() : function.getBeginLoc();
  }

  // A dispatcher has only one return type. So the accelerator's twin becomes a template, which may stand beside a
  // function of the same signature, and overloads.cpp makes the kernels' calls choose it.
  void make_template() {
    for (const FunctionDecl* function : twins_.accelerator) {
      insert_before(function->getInnerLocStart(),
                    function == twins_.accelerator.front() ? "template <class = void> " : "template <class> ");
    }
  }

  void rename(const FunctionDecl& function, const std::string& stem) {
    const AmpSide side = runs_on_accelerator(function) ? AmpSide::accelerator : AmpSide::host;
    if (isa<CXXConstructorDecl>(function)) {
      const FunctionTypeLoc type = function.getFunctionTypeLoc();
      if (function.param_empty()) return replace(type.getParensRange(), "(" + twin_tag(side) + ")");
      return insert_after(type.getLParenLoc(), twin_tag(side) + ", ");
    }
    replace(function.getNameInfo().getSourceRange(), twin_name(stem, side));
    if (!isa<CXXConversionDecl>(function)) return;
    const SourceLocation start =
        function.getQualifierLoc() ? function.getQualifierLoc().getBeginLoc() : function.getLocation();
    insert_before(start, conversion_result(unit_, function) + " ");
    if (const SourceLocation word = find_word("explicit", function.getBeginLoc(), start); word.isValid())
      replace(word, "");
  }

  void dispatch() {
    // The declarations that are in the scope of the name. A dispatcher goes beside one of those.
    Functions places;
    const auto both = llvm::concat<const FunctionDecl* const>(twins_.host, twins_.accelerator);
    llvm::copy_if(both, std::back_inserter(places), [](const FunctionDecl* each) { return !each->isOutOfLine(); });
    const bool are_friends = places.empty();
    if (are_friends) llvm::append_range(places, both);
    llvm::sort(places, [&](const FunctionDecl* a, const FunctionDecl* b) {
      if (a->isCXXClassMember() && a->getAccess() != b->getAccess()) return a->getAccess() < b->getAccess();
      return unit_.is_before(a->getLocation(), b->getLocation());
    });
    std::optional<Dispatcher> dispatcher = describe_dispatcher(unit_, twins_, *places.front());
    if (!dispatcher) {
      obstacle = kUndispatchedConstructor;
      return;
    }
    dispatcher->is_friend = are_friends;
    for (const FunctionDecl* function : all_of_twins(twins_)) rename(*function, dispatcher->stem);
    if (are_friends || host_.isCXXClassMember())
      return insert_after(last_token(*places.front()), dispatcher_definition(*dispatcher, true));
    insert_before(first_token(*places.front()), dispatcher_declaration(*dispatcher));
    insert_after(last_token(*places.back()), dispatcher_definition(*dispatcher, false));
  }

  const Unit& unit_;
  const Twins& twins_;
  const FunctionDecl& host_;
};

}  // namespace

void add_twin_repairs(const Unit& unit, Repairs& repairs) {
  for (const Twins& twins : find_twins(unit)) {
    const Separator separator(unit, twins);
    if (separator.obstacle) continue;
    for (const auto& [file, more] : separator.repairs) repairs[file].insert(more.begin(), more.end());
  }
}

void explain_twins(const Unit& unit, ClangMessages& messages) {
  for (const Twins& twins : find_twins(unit)) {
    const char* obstacle = Separator(unit, twins).obstacle;
    for (ClangMessage& message : messages.held()) {
      const auto is_there = [&](const FunctionDecl* each) { return each->getLocation() == message.places[0]; };
      if (!obstacle || !message.is_error() || llvm::none_of(all_of_twins(twins), is_there)) continue;
      message.diagnostic.code = Code::unsupported_construct;
      message.diagnostic.message = cannot_tell_apart(*twins.host.front(), obstacle);
    }
  }
}

}  // namespace kbt
