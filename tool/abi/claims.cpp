#include "abi/claims.h"

namespace kbt {

void Claims::reserve(const std::string& name, const std::string& what, const std::string& fix) {
  owners_.try_emplace(name, Owner{what + "; rename it" + fix, {}});
}

bool Claims::claim(const std::string& name, const std::string& written, const Location& location) {
  if (name.find('$') != std::string::npos) {
    diagnostics_.error(Code::unusable_name, location,
                       "'" + written + "' is not a name in " + language_ + "; remove its '$'");
    return false;
  }
  const auto [slot, fresh] = owners_.try_emplace(name, Owner{written, location});
  if (fresh) return true;
  const Owner& owner = slot->second;
  const std::string start = "'" + written + "' becomes '" + name + "' in " + language_;
  if (owner.location.file.empty()) {
    diagnostics_.error(Code::name_collision, location, start + ", which is " + owner.text);
  } else {
    diagnostics_.error(Code::name_collision, location, start + ", as does '" + owner.text + "'; rename one of them")
        .note(owner.location, "the other is declared here");
  }
  return false;
}

}  // namespace kbt
