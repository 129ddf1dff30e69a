// How a function's values differ from lane to lane, and which lanes reach its blocks.
#pragma once

#include <llvm/ADT/SparseBitVector.h>

#include <map>

#include "compile/lanes/nest.h"

namespace kbt::lanes {

// How one value differs from lane to lane.
struct Shape {
  enum class Kind {
    unknown,    // Not seen yet.
    uniform,    // Surely the same in all lanes.
    strided,    // Probably rises by `stride` from each lane to the next. The code tests whether it does.
    threshold,  // A comparison of such values, which a test of the first and the last lane can often decide.
    varying,
  };

  Kind kind = Kind::unknown;
  std::int64_t stride = 0;  // For an address it is in bytes. It may be 0.

  static Shape uniform() { return {Kind::uniform}; }
  static Shape varying() { return {Kind::varying}; }
  static Shape strided(std::int64_t stride) { return {Kind::strided, stride}; }

  bool is(Kind other) const { return kind == other; }
  bool is_uniform() const { return kind == Kind::uniform || kind == Kind::unknown; }
  // Whether the first lane's value tells the others'.
  bool is_linear() const { return is_uniform() || kind == Kind::strided; }
  // Whether all lanes surely or probably have the same value.
  bool is_flat() const { return is_linear() && stride == 0; }
  bool operator==(const Shape&) const = default;
};

// Makes an instruction varying, whatever its operands are.
void keep_varying(llvm::Instruction& instruction);

class Shapes {
 public:
  // What is known of the lanes that reach a node.
  struct Arrival {
    bool has_parents_lanes = false;  // If any come, they are all that came to its parent.
    bool is_certain = false;         // They always come.
  };

  explicit Shapes(const Nest& nest);

  Shape of(const llvm::Value* value) const;
  // The shape of what the primitives `save` and `reload` keep in a slot.
  Shape of_slot(std::uint64_t slot) const { return slots_.lookup(slot); }
  Arrival arrival(const Node& node) const { return arrivals_.lookup(&node); }
  // Whether lanes may leave the loop in different rounds or by different ways.
  bool is_divergent(const llvm::Loop& loop) const { return divergent_loops_.contains(&loop); }
  // Whether some lanes may come to the block by another edge than others, or in another round of a loop.
  bool gathers_lanes(const llvm::BasicBlock& block) const { return gathering_.contains(&block); }
  // Whether a branch may send some lanes to one of the blocks only, and others to the other only.
  bool are_apart(const llvm::BasicBlock& a, const llvm::BasicBlock& b) const;

 private:
  // The lanes that are in a block or on an edge.
  struct Lanes {
    unsigned group;  // The same number means the same lanes, if there are any.
    // The branches at which they have parted from others, and have not all met again. Bit 2k + side is for branch k.
    llvm::SparseBitVector<> partings;
  };
  struct Edge {
    const llvm::BasicBlock* to;  // Null for a return.
    Lanes lanes;
    unsigned time;  // The count of edges before it.
    bool leaves_divergent_loop = false;
  };

  void visit(const Node& node, const Lanes& lanes);
  void visit_block(const Node& node, const Lanes& lanes);
  void visit_loop(const Node& node, const Lanes& lanes);
  void visit_children(const Node& node, const Lanes& lanes, unsigned since);
  void add_edges(const llvm::BasicBlock& block, const Lanes& lanes);
  std::vector<Edge> take_edges_to(const llvm::BasicBlock* block);
  Shape infer(const llvm::Instruction& instruction);
  Shape infer_phi(const llvm::PHINode& phi) const;
  void lower(Shape& shape, Shape to);

  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  llvm::DenseMap<std::uint64_t, Shape> slots_;
  llvm::DenseMap<const Node*, Arrival> arrivals_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SparseBitVector<>> partings_;
  llvm::SmallPtrSet<const llvm::Loop*, 8> divergent_loops_;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 32> gathering_;

  std::vector<Edge> pending_;  // The edges whose targets have not been visited yet, oldest first.
  unsigned edges_ = 0;
  unsigned groups_ = 0;
  bool has_changed_ = false;
};

}  // namespace kbt::lanes
