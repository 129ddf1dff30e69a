#include "analysis/index/access.h"

#include "analysis/index/prologue.h"
#include "analysis/index/walker.h"

namespace kbt {

using namespace clang;

void Walker::kernel(const FunctionDecl& function) {
  skipped_ = opening_calls(function);
  std::vector<Role> arguments{{Role::Kind::index}};
  for (const ParmVarDecl* parameter : function.parameters().drop_front()) {
    const int position = static_cast<int>(arguments.size()) - 1;
    arguments.push_back(as_view_or_texture(parameter->getType()) ? Role{Role::Kind::view, position}
                                                                 : Role{Role::Kind::value, 0, true, {}});
  }
  enter(function, arguments, {}, Use::read);
  findings_.finish(path_, function.getBody()->getEndLoc());
}

void analyze_access(const Unit& unit, const FunctionDecl& function, const Reached& reached, Callable& kernel) {
  Findings findings(unit, kernel, reached);
  Walker(unit, findings, kernel.rank).kernel(function);
}

}  // namespace kbt
