// What the sources of a library offer each other, and what they need of each other.
//
// A symbol is a function or a variable that other sources can name. Its key is its qualified name, followed for a
// function by its parameters' types.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/callable.h"

namespace kbt {

// What running some host code asks of the export that leads to it.
struct Demands {
  Obstacle not_compiled;     // Why the CPU's compiler cannot take it.
  Obstacle not_emulated;     // Why the CPU's answer might not be the GPU's.
  Obstacle needs_lanes;      // Why that is so only where the CPU's threads are fibers.
  bool uses_device = false;  // It launches kernels, or calls CUDA's API.
  bool uses_amp = false;
  bool prints = false;
  bool is_stateful = false;
  bool sets_variables = false;  // It calls cudaMemcpyToSymbol.

  Demands& operator|=(const Demands& other);
  // Compares which obstacles there are, and not their messages.
  bool operator==(const Demands& other) const;
};

// One source's declarations, as a graph.
struct Symbols {
  struct Node {
    Demands demands;
    std::vector<int> uses;        // Positions in `nodes`.
    std::set<std::string> needs;  // The keys of what it names and this source does not define.
  };
  struct Symbol {
    std::string name;  // Unqualified.
    Location location;
    bool is_device;  // Only the sources that are compiled as one with its definition can use it.
    bool has_c_name;
    int node = -1;             // A definition's position in `nodes`; -1 if the source has only index kernels.
    bool is_instance = false;  // It instantiates a template, which several sources may do through one header.
  };

  std::vector<Node> nodes;
  std::vector<int> roots;  // The exports, and what runs when the library is loaded.
  std::map<std::string, Symbol> defined;
  std::map<std::string, Symbol> undefined;
  bool has_device_code = false;
};

// What the other sources mean to one.
struct Links {
  std::map<std::string, Demands> provided;   // What it names and they define, by key.
  std::set<std::string> needed;              // What it defines and they need.
  bool has_neighbours_with_kernels = false;  // Both it and another source of its namespace have device code.

  bool operator==(const Links&) const = default;
};

}  // namespace kbt
