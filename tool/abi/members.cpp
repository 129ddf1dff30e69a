#include "abi/members.h"

#include "abi/claims.h"
#include "abi/names.h"

namespace kbt {

void collect_constants(const Library& library, Interface& interface, Diagnostics& diagnostics) {
  Claims members("C#", diagnostics);
  members.reserve(library.csharp_class, "the name of its class", ", or the class with --class");
  members.reserve("Device", "the property that gives the library's device");
  members.reserve("Native", "the class of the raw imports");
  for (const Export& entry : interface.exports) {
    for (const std::string& method : {entry.method, entry.into_method})
      members.reserve(method, "the method of '" + entry.callable->display_name() + "'",
                      ", or leave it out of --constant");
  }
  // Each source that includes a header has its constants.
  std::map<std::string, const Constant*> seen;
  for (const Source& source : library.sources) {
    for (const Constant& constant : source.constants.values) {
      const Field& declaration = constant.declaration;
      const auto [first, fresh] = seen.try_emplace(constant.cpp, &constant);
      const std::string name = pascal_case(declaration.name);
      if (fresh) {
        if (members.claim(name, constant.cpp, declaration.location)) interface.constants.push_back({&constant, name});
      } else if (first->second->identity() != constant.identity()) {
        diagnostics
            .error(Code::name_collision, declaration.location,
                   "the constant '" + constant.cpp + "' has two values or types; rename one, or share a header")
            .note(first->second->declaration.location, "the other is declared here");
      }
    }
  }
}

}  // namespace kbt
