// Walks the nest in the order that the vector code will run, until nothing changes. All values start as uniform and
// only ever become less so, as in Karrenberg and Hack, "Whole-Function Vectorization" (2011).
//
// A phi varies if lanes may come to it by different edges. To know that, the walk carries along each edge the divergent
// branches at which its lanes have parted from others. LLVM's own uniformity analysis is not used, because this one
// also finds strides, the masks that are equal, and the shapes that cross a barrier.
#include "compile/lanes/shapes.h"

#include <llvm/IR/Instructions.h>

#include "compile/lanes/primitives.h"
#include "compile/lanes/private_memory.h"
#include "compile/lanes/strides.h"

namespace kbt::lanes {

using namespace llvm;

namespace {

using Kind = Shape::Kind;

constexpr StringLiteral kVarying = "kernelbind.varying";

// The shape of a value that may be either.
Shape either(Shape a, Shape b) {
  if (a.is(Kind::unknown) || a == b) return b;
  if (b.is(Kind::unknown)) return a;
  if (a.is_flat() && b.is_flat()) return Shape::strided(0);
  if ((a.is(Kind::threshold) && b.is_flat()) || (b.is(Kind::threshold) && a.is_flat())) return {Kind::threshold};
  return Shape::varying();
}

// The shape of a value that has gone through a phi or a barrier. A comparison's operands are no longer at hand there.
Shape stored(Shape shape) { return shape.is(Kind::threshold) ? Shape::varying() : shape; }

// Whether an instruction whose operands are uniform can run once for all lanes.
bool can_run_once(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return call->onlyReadsMemory();
  return !isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction);
}

bool have_parted(const SparseBitVector<>& a, const SparseBitVector<>& b) {
  for (const unsigned side : a) {
    if (b.test(side ^ 1)) return true;
  }
  return false;
}

}  // namespace

void keep_varying(Instruction& instruction) {
  instruction.setMetadata(kVarying, MDNode::get(instruction.getContext(), {}));
}

Shapes::Shapes(const Nest& nest) {
  do {
    has_changed_ = false;
    pending_.clear();
    edges_ = groups_ = 0;
    visit(nest.root(), {groups_++, {}});
  } while (has_changed_);
}

Shape Shapes::of(const Value* value) const {
  return isa<Instruction>(value) ? shapes_.lookup(value) : Shape::uniform();
}

bool Shapes::are_apart(const BasicBlock& a, const BasicBlock& b) const {
  const SparseBitVector<> first = partings_.lookup(&a), second = partings_.lookup(&b);
  return have_parted(first - second, second - first);
}

void Shapes::lower(Shape& shape, Shape to) {
  const Shape lowered = either(shape, to);
  has_changed_ |= lowered != shape;
  shape = lowered;
}

void Shapes::visit(const Node& node, const Lanes& lanes) {
  node.loop ? visit_loop(node, lanes) : visit_block(node, lanes);
}

void Shapes::visit_block(const Node& node, const Lanes& lanes) {
  partings_[node.block] = lanes.partings;
  for (const Instruction& instruction : *node.block) {
    const Shape shape = infer(instruction);
    lower(shapes_[&instruction], shape);
  }
  const unsigned since = edges_;
  add_edges(*node.block, lanes);
  visit_children(node, lanes, since);
}

void Shapes::visit_loop(const Node& node, const Lanes& lanes) {
  const unsigned since = edges_;
  const Lanes inside = is_divergent(*node.loop) ? Lanes{groups_++, lanes.partings} : lanes;
  visit_block(*node.body, inside);

  // The edges that are left are the ways out. All lanes leave together unless one of those takes only some.
  take_edges_to(node.block);
  const auto own =
      make_range(partition_point(pending_, [&](const Edge& edge) { return edge.time < since; }), pending_.end());
  if (any_of(own, [&](const Edge& edge) { return edge.lanes.group != inside.group; }))
    has_changed_ |= divergent_loops_.insert(node.loop).second;
  if (is_divergent(*node.loop)) {
    const unsigned rounds = groups_++;
    for (Edge& edge : own) {
      edge.lanes.group = groups_++;
      edge.lanes.partings.set(2 * rounds);
      edge.lanes.partings.set(2 * rounds + 1);
      edge.leaves_divergent_loop = true;
    }
  }
  visit_children(node, lanes, since);
}

void Shapes::add_edges(const BasicBlock& block, const Lanes& lanes) {
  if (isa<ReturnInst>(block.getTerminator())) pending_.push_back({nullptr, lanes, edges_++});
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  if (!branch) return;
  const bool parts = branch->isConditional() && !of(branch->getCondition()).is_uniform();
  const unsigned number = groups_++;
  for (unsigned side = 0; side < branch->getNumSuccessors(); ++side) {
    Edge& edge = pending_.emplace_back(Edge{branch->getSuccessor(side), lanes, edges_++});
    if (!parts) continue;
    edge.lanes.group = groups_++;
    edge.lanes.partings.set(2 * number + side);
  }
}

std::vector<Shapes::Edge> Shapes::take_edges_to(const BasicBlock* block) {
  const auto rest = std::ranges::stable_partition(pending_, [&](const Edge& edge) { return edge.to != block; });
  std::vector<Edge> taken(rest.begin(), rest.end());
  pending_.erase(rest.begin(), rest.end());
  return taken;
}

void Shapes::visit_children(const Node& node, const Lanes& lanes, unsigned since) {
  for (const Node* child : node.children) {
    const std::vector<Edge> edges = take_edges_to(child->block);
    Lanes arriving = edges.front().lanes;
    bool gathers = false;
    for (const Edge& edge : edges) {
      gathers |=
          edge.leaves_divergent_loop || any_of(edges, [&](const Edge& other) {
            return edge.lanes.group != other.lanes.group && have_parted(edge.lanes.partings, other.lanes.partings);
          });
      if (edge.lanes.group != arriving.group) arriving.group = groups_++;
      arriving.partings |= edge.lanes.partings;
    }
    if (gathers) has_changed_ |= gathering_.insert(child->block).second;

    // The parent's lanes that do not come here are on the other edges since it.
    Arrival& arrival = arrivals_[child] = {true, true};
    for (const Edge& other : reverse(pending_)) {
      if (other.time < since) break;
      arrival = {arrival.has_parents_lanes && other.lanes.group == lanes.group, false};
    }
    visit(*child, arrival.has_parents_lanes ? lanes : arriving);
  }
}

Shape Shapes::infer_phi(const PHINode& phi) const {
  if (gathers_lanes(*phi.getParent())) return Shape::varying();
  Shape shape;
  for (const Value* incoming : phi.incoming_values()) shape = either(shape, of(incoming));
  return stored(shape);
}

Shape Shapes::infer(const Instruction& instruction) {
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) return infer_phi(*phi);
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
    return is_spread(*variable) ? Shape::uniform() : Shape::varying();
  if (instruction.hasMetadata(kVarying)) return Shape::varying();
  SmallVector<Shape> operands;
  for (const Value* operand : instruction.operands()) operands.push_back(of(operand));

  const auto* call = dyn_cast<CallInst>(&instruction);
  switch (primitive_of(instruction)) {
    case Primitive::lane:
      return Shape::strided(1);
    case Primitive::thread_index:
      return Shape::strided(static_cast<std::int64_t>(constant_argument(*call, 1)));
    case Primitive::agreed:
    case Primitive::ballot:
    case Primitive::any_bits:
      return Shape::uniform();
    case Primitive::permute:
      return operands[1].is_uniform() ? Shape::uniform() : Shape::varying();
    case Primitive::save:
      lower(slots_[constant_argument(*call, 1)], stored(operands[2]));
      return Shape::uniform();
    case Primitive::reload:
      return of_slot(constant_argument(*call, 1));
    default:
      break;
  }
  if (any_of(operands, [](Shape operand) { return operand.is(Kind::unknown); })) return {};
  if (all_of(operands, [](Shape operand) { return operand.is_uniform(); }) && can_run_once(instruction))
    return Shape::uniform();
  return instruction.mayReadOrWriteMemory() ? Shape::varying() : shape_from_operands(instruction, operands);
}

}  // namespace kbt::lanes
