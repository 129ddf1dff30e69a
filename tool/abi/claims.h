// The user's names in one scope of generated code, where two of them must not meet.
#pragma once

#include <map>
#include <string>

#include "model/diagnostic.h"

namespace kbt {

class Claims {
 public:
  // `language` is "C" or "C#".
  Claims(std::string language, Diagnostics& diagnostics) : language_(std::move(language)), diagnostics_(diagnostics) {}

  // Keeps a name for generated code. `what` completes "which is", and `fix` completes "rename it".
  void reserve(const std::string& name, const std::string& what, const std::string& fix = "");
  // Reports a clash. `written` is the user's spelling of `name`.
  bool claim(const std::string& name, const std::string& written, const Location& location);

 private:
  struct Owner {
    std::string text;
    Location location;  // None for generated code.
  };

  std::string language_;
  Diagnostics& diagnostics_;
  std::map<std::string, Owner> owners_;
};

}  // namespace kbt
