#include "abi/claims.h"

namespace kbt {

void Claims::reserve(const std::string& name, const std::string& what, const std::string& fix) {
  owners_.try_emplace(name, Reserved{what + "; rename it" + fix});
}

bool Claims::claim(const std::string& name, const std::string& written, const Location& location) {
  if (name.find('$') != std::string::npos) {
    diagnostics_.error(Code::unusable_name, location,
                       "'" + written + "' is not a name in " + language_ + "; remove its '$'");
    return false;
  }
  const auto [slot, fresh] = owners_.try_emplace(name, Declared{written, location});
  if (fresh) return true;
  const std::string start = "'" + written + "' becomes '" + name + "' in " + language_;
  if (const auto* reserved = std::get_if<Reserved>(&slot->second)) {
    diagnostics_.error(Code::name_collision, location, start + ", which is " + reserved->explanation);
  } else {
    const Declared& other = std::get<Declared>(slot->second);
    diagnostics_.error(Code::name_collision, location, start + ", as does '" + other.written + "'; rename one of them")
        .note(other.location, "the other is declared here");
  }
  return false;
}

}  // namespace kbt
