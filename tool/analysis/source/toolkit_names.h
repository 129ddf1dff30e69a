// The one list of the names that the CUDA toolkit declares and our stand-ins for its headers do not. The tool never
// reads the toolkit, so this is how it tells a use of the toolkit from a typo.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace kbt {

// Whether the toolkit has a macro or a global declaration of this name.
bool is_toolkit_name(llvm::StringRef name);

// Whether the toolkit has a global namespace of this name.
bool is_toolkit_namespace(llvm::StringRef name);

// Whether the namespace cooperative_groups, or one of its classes, has a member of this name.
bool is_cooperative_groups_name(llvm::StringRef name);

}  // namespace kbt
