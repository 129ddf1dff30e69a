// Turns the restrict(amp) lambdas of host code into lambdas that nvcc can send to a GPU. Those capture only by value.
#pragma once

#include <map>

#include "analysis/source/unit.h"

namespace kbt {

class AmpLambdas {
 public:
  explicit AmpLambdas(const Unit& unit) : unit_(unit) {}

  // A template's lambda is added once for each instantiation.
  void add(const clang::LambdaExpr& lambda, bool also_on_host);
  // Reports what a kernel's object holds that would not work on the device.
  void check_kernel(clang::QualType type, clang::SourceLocation where) const;
  // Records the edits. Each instantiation may capture other arrays, so they are known only after the last.
  void finish() const;

 private:
  const Unit& unit_;
  std::map<std::pair<SourceFile*, Span>, edit::AmpCaptures> captures_;  // By the place of the brackets.
};

}  // namespace kbt
