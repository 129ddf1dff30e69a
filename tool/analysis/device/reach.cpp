#include "analysis/device/reach.h"

#include "analysis/device/annotations.h"
#include "analysis/index/prologue.h"

namespace kbt {

using namespace clang;

Reach::Node& Reach::explore(const FunctionDecl& function, Node* caller, SourceLocation called_at) {
  const FunctionDecl* definition = function.getDefinition() ? function.getDefinition() : &function;
  const auto [slot, fresh] = nodes_.try_emplace(definition);
  Node& node = slot->second;
  if (!fresh) {
    node.calls_self |= llvm::is_contained(exploring_, &node);
    return node;
  }
  order_.push_back(&node);
  node.function = definition;
  node.is_users = unit_.is_users(as_written(*definition));
  node.caller = caller;
  node.called_at = called_at;
  const bool is_kernel = has_annotation(function, "kb::kernel");

  const std::vector<const Stmt*> opening = is_kernel ? opening_calls(*definition) : std::vector<const Stmt*>();
  node.body = read_body(unit_, *definition, opening);
  node.device_only = is_kernel || node.body.is_block_level ||
                     (has_annotation(function, "kb::device") && !has_annotation(function, "kb::host"));
  for (const Stmt* call : opening) llvm::append_range(node.body.divisors, read_statement(unit_, *call).divisors);
  for (const Violation& violation : node.body.violations) {
    if (node.is_users || violation.even_in_libraries) report(node, violation);
  }

  exploring_.push_back(&node);
  for (const Body::Call& call : node.body.calls) {
    const auto* method = dyn_cast<CXXMethodDecl>(call.callee);
    const std::string name = call.callee->getNameAsString();
    node.uses_data |= method && is_kb(method->getParent(), "view") && name == "data";
    node.prints |= is_printf(unit_, *call.callee);
    if (has_annotation(*call.callee, "kb::texture_function")) {
      report(node, {Code::unsupported_construct, call.where,
                    fmt::format("'{}' is for __global__ kernels; take a kb::texture or a kb::writeonly_texture", name),
                    false, true});
    }
    const Verdict verdict = judge_callee(unit_, *call.callee);
    node.device_only |= verdict.kind == Verdict::Kind::device_only;
    if (verdict.kind == Verdict::Kind::refused) {
      const bool is_within_library = !node.is_users && is_library_function(unit_, *call.callee);
      if (is_within_library && verdict.code == Code::host_only_function && !verdict.is_plain_cuda) {
        if (!node.host_function) node.host_function = call.callee;
      } else {
        report(node, {verdict.code, call.where, verdict.message, false, verdict.is_plain_cuda});
      }
    }
    const bool is_virtual = kind_ == KernelKind::cuda && method && method->isVirtual() && method->hasBody();
    if (verdict.kind != Verdict::Kind::follow && !is_virtual) continue;
    Node& callee = explore(*call.callee, &node, call.where);
    node.callees.push_back(&callee);
    callee.callers.push_back(&node);
    if (node.is_users && callee.host_function) {
      report(node, {Code::host_only_function, call.where, needs_host_function(*call.callee, *callee.host_function)});
    } else if (!node.host_function) {
      node.host_function = callee.host_function;
    }
  }
  exploring_.pop_back();
  return node;
}

SourceLocation Reach::users_line(const Node* node, SourceLocation at) const {
  while (node->caller && !unit_.file_at(unit_.sources().getFileLoc(at))) {
    at = node->called_at;
    node = node->caller;
  }
  return at;
}

void Reach::report(const Node& node, const Violation& violation) {
  // What only the CPU's branches call may be any host function.
  if (unit_.side == Side::cpu && violation.code == Code::host_only_function) return;
  if (kind_ == KernelKind::cuda && violation.is_plain_cuda) return;
  const SourceLocation at = users_line(&node, violation.where);
  const Location location = unit_.locate(at);
  // A std::vector allocates in many of its functions, and a variable has many uses. One error is enough for each.
  const std::string place =
      violation.code == Code::mutable_global ? violation.message : fmt::format("{}:{}", location.file, location.line);
  const unsigned column =
      violation.code == Code::allocation || violation.code == Code::mutable_global ? 0 : location.column;
  if (!reported_.insert(fmt::format("{} {} {}", static_cast<int>(violation.code), place, column)).second) return;

  Diagnostic& error = unit_.diagnostics.error(violation.code, location, violation.message);
  for (const Node* callee = &node; callee->caller; callee = callee->caller) {
    if (!callee->is_users) continue;
    const FunctionDecl& caller = *callee->caller->function;
    error.note(unit_.locate(users_line(callee->caller, callee->called_at)),
               fmt::format("'{}' is called from {}'{}' here", callee->function->getNameAsString(),
                           has_annotation(caller, "kb::kernel") || is_marked(caller, "kb::global") ? "kernel " : "",
                           caller.getNameAsString()));
  }
}

Reached Reach::from(const FunctionDecl& root) {
  Reached reached;
  const auto first = [&](Obstacle& obstacle, const Node& node, SourceLocation at, const char* why) {
    if (!obstacle && at.isValid()) obstacle = Note{unit_.locate(users_line(&node, at)), why};
  };
  std::vector<const Node*> pending{&explore(root, nullptr, {})};
  llvm::SmallPtrSet<const Node*, 16> seen(pending.begin(), pending.end());
  for (std::size_t k = 0; k < pending.size(); ++k) {
    const Node& node = *pending[k];
    if (node.is_users) reached.functions.push_back(node.function);
    first(reached.loop, node, node.body.loop, "it has a loop");
    first(reached.local_array, node, node.body.local_array, "it has a local array, or does arithmetic on a pointer");
    if (node.is_users) first(reached.drops_const, node, node.body.drops_const, "a cast removes const");
    first(reached.const_write, node, node.body.const_write, "something const may be written");
    if (node.calls_self) {
      first(reached.loop, node, node.function->getLocation(), "it is recursive");
      first(reached.local_array, node, node.function->getLocation(), "it is recursive");
    }
    reached.prints |= node.prints;
    reached.cast_alignment = std::max(reached.cast_alignment, node.body.cast_alignment);
    reached.uses_data |= node.uses_data;
    for (const Node* callee : node.callees) {
      if (seen.insert(callee).second) pending.push_back(callee);
    }
  }
  return reached;
}

std::vector<const FunctionDecl*> Reach::functions() const {
  std::vector<const FunctionDecl*> result;
  for (const Node* node : order_) {
    if (node->is_users) result.push_back(&as_written(*node->function));
  }
  return result;
}

void Reach::annotate() {
  std::vector<Node*> pending;
  llvm::copy_if(order_, std::back_inserter(pending), [](const Node* node) { return node->device_only; });
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    for (Node* caller : node->callers) {
      if (!std::exchange(caller->device_only, true)) pending.push_back(caller);
    }
  }
  for (const Node* node : order_) {
    if (!node->is_users) continue;
    // Clang made up such a body, though a constructor's may hold the user's initialisers.
    if (node->function->isDefaulted() && !isa<CXXConstructorDecl>(node->function)) {
      if (unit_.side != Side::cpu) anchor_function(unit_, *node->function, node->device_only);
      continue;
    }
    for (const Expr* divisor : node->body.divisors) anchor_divisor(unit_, *divisor);
    if (unit_.side == Side::cpu) continue;
    anchor_function(unit_, *node->function, node->device_only);
    for (const Expr* use : node->body.constants) anchor_constant(unit_, *use);
  }
}

}  // namespace kbt
