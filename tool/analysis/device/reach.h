// The call graph below the kernels: reports what a GPU cannot run, and marks the rest to be compiled for it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/device/body.h"

namespace kbt {

// What a kernel and all that it calls may do. Body describes each fact.
struct Reached {
  Obstacle loop;
  Obstacle local_array;
  Obstacle drops_const;
  Obstacle const_write;  // Something const may be written.
  bool prints = false;
  std::int64_t cast_alignment = 0;
  bool uses_data = false;                             // Calls data() on some view.
  std::vector<const clang::FunctionDecl*> functions;  // Only the user's own functions.
};

// Whose rules apply. An index kernel may do less than CUDA allows a __global__ one.
enum class KernelKind { index, cuda };

class Reach {
 public:
  Reach(const Unit& unit, KernelKind kind) : unit_(unit), kind_(kind) {}

  // Follows all that `root` calls, and reports what a GPU cannot run.
  Reached from(const clang::FunctionDecl& root);

  // Records the edits, such as __device__, that the functions reached so far need. Call once, last.
  void annotate();
  // The user's functions that have been reached. An instantiation is given as its template.
  std::vector<const clang::FunctionDecl*> functions() const;

 private:
  struct Node {
    const clang::FunctionDecl* function;
    Body body;
    std::vector<Node*> callees;
    std::vector<Node*> callers;
    Node* caller = nullptr;  // The first caller, which messages name.
    clang::SourceLocation called_at;
    // For a library function: a host function that it leads to. Each of the user's calls of it is then an error.
    const clang::FunctionDecl* host_function = nullptr;
    bool is_users = false;
    bool device_only = false;
    bool prints = false;
    bool uses_data = false;
    bool calls_self = false;
  };

  Node& explore(const clang::FunctionDecl& function, Node* caller, clang::SourceLocation called_at);
  void report(const Node& node, const Violation& violation);
  clang::SourceLocation users_line(const Node* node, clang::SourceLocation at) const;

  const Unit& unit_;
  KernelKind kind_;
  std::map<const clang::FunctionDecl*, Node> nodes_;
  std::vector<Node*> order_;
  std::vector<const Node*> exploring_;
  std::set<std::string> reported_;
};

}  // namespace kbt
