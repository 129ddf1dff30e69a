// Reports the user's names that become the same in one scope of generated code. Unlike NameScope, it renames nothing.
#pragma once

#include <map>
#include <string>
#include <variant>

#include "model/diagnostic.h"

namespace kbt {

class Claims {
 public:
  // `language` is "C" or "C#".
  Claims(std::string language, Diagnostics& diagnostics) : language_(std::move(language)), diagnostics_(diagnostics) {}

  // Keeps a name for generated code. Claiming it gives the error "..., which is <what>; rename it<fix>".
  void reserve(const std::string& name, const std::string& what, const std::string& fix = "");
  // Takes `name` for the declaration that the user spelled `written`. If it cannot, reports why and returns false.
  bool claim(const std::string& name, const std::string& written, const Location& location);

 private:
  struct Reserved {
    std::string explanation;
  };
  struct Declared {
    std::string written;
    Location location;
  };

  std::string language_;
  Diagnostics& diagnostics_;
  std::map<std::string, std::variant<Reserved, Declared>> owners_;
};

}  // namespace kbt
