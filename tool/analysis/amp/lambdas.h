// Turns the restrict(amp) lambdas of host code into lambdas that nvcc can send to a GPU. Those capture only by value.
#pragma once

#include <map>
#include <set>

#include "analysis/source/unit.h"

namespace kbt {

class AmpLambdas {
 public:
  explicit AmpLambdas(const Unit& unit) : unit_(unit) {}

  // A template's lambda is added once for each instantiation.
  void add(const clang::LambdaExpr& lambda, bool also_on_host);
  // Reports what a kernel's object holds that would not work on the device.
  void check_kernel(clang::QualType type, clang::SourceLocation where) const;
  // Anchors the edits.
  void finish() const;

 private:
  struct Rewrite {
    Span brace;
    std::vector<std::string> kept;     // The captures that stay as they are.
    std::set<std::string> references;  // The names of the arrays and textures.
  };

  const Unit& unit_;
  std::map<std::pair<SourceFile*, Span>, Rewrite> rewrites_;  // By the place of the brackets.
};

}  // namespace kbt
