// The one list of the names that the CUDA toolkit declares and our stand-ins for its headers do not. The tool never
// reads the toolkit, so this is how it tells a use of the toolkit from a typo.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace kbt {

// Of a macro, or of a name in the global namespace.
bool is_toolkit_name(llvm::StringRef name);

// Of one of its global namespaces.
bool is_toolkit_namespace(llvm::StringRef name);

// Of a name in the namespace cooperative_groups, or of a member of its classes.
bool is_cooperative_groups_name(llvm::StringRef name);

}  // namespace kbt
