// Whether a GPU can call a function.
#pragma once

#include <optional>

#include "analysis/body.h"

namespace kbt {

struct Verdict {
  enum class Kind {
    provided,     // Both back ends have it.
    device_only,  // The same, but nvcc lets only device code call it.
    follow,       // It depends on its body.
    refused,
  };

  Kind kind;
  Code code = Code::host_only_function;
  std::string message = {};
  bool is_plain_cuda = false;  // A __global__ kernel may call it all the same.
};

Verdict judge_callee(const Unit& unit, const clang::FunctionDecl& callee);

}  // namespace kbt
