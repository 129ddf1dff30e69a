#include "analysis/recovery/cpu_text.h"

#include "analysis/cuda/lock_step.h"
#include "analysis/recovery/uses.h"

namespace kbt {

using namespace clang;

namespace {

void judge_device_code(Program& program) {
  const Unit& unit = program.unit;
  std::vector<Piece*> kernels;
  for (Piece& piece : program.pieces->all()) {
    if (piece.is_marked("kb::global")) kernels.push_back(&piece);
  }
  for (Piece* piece : closure(kernels)) {
    for (const FunctionDecl* body : piece->has_errors ? std::vector<const FunctionDecl*>() : piece->bodies) {
      if (!piece->not_emulated) piece->not_emulated = relies_on_lock_step(unit, *body);
      if (!piece->not_emulated && encloses_any(program.survey(*piece->file).newer_gpu_groups, piece->span))
        piece->not_emulated =
            Note{unit.locate(body->getLocation()), "an #if here has code only for newer GPUs, and no #else"};
    }
  }
}

void judge_export(Program& program, Imported& entry) {
  Kernel& kernel = entry.kernel;
  Obstacle why;
  for (const Piece* piece : closure({program.pieces->of(*entry.decl)})) {
    if (!why) why = piece->not_compiled;
    if (!why && kernel.kind != Kernel::Kind::index) why = piece->not_emulated;
    kernel.prints |= piece->may_call("printf");
    for (const auto& [decl, where] : piece->references) {
      if (!why && kernel.kind == Kernel::Kind::host && has_annotation(*decl, "kb::texture_function"))
        why = Note{program.unit.locate(where), "the CPU has only the texture objects that C# passes to a bound kernel"};
    }
  }
  if (why) kernel.gpu_only = why;
  if (!kernel.gpu_only || kernel.kind == Kernel::Kind::setter) return;
  program.unit.diagnostics.add({Severity::note,
                                Code::gpu_only,
                                kernel.gpu_only->location,
                                fmt::format("'{}' runs only on a GPU: {}", kernel.name, kernel.gpu_only->message),
                                {},
                                {}});
}

// In a build with CUDA, hand-written exports always come from nvcc's copy of the source, while KB_EXPORT functions on
// the CPU come from the other. Each copy has its own globals.
void check_shared_state(Program& program) {
  const Unit& unit = program.unit;
  std::map<const ValueDecl*, const Imported*> first_user[2];
  for (const Imported& entry : program.exports) {
    const bool is_hand_written = entry.kernel.kind == Kernel::Kind::hand_written;
    if (!is_hand_written && (entry.kernel.kind != Kernel::Kind::host || entry.kernel.gpu_only)) continue;
    for (const Piece* piece : closure({program.pieces->of(*entry.decl)}, Kernels::left_out)) {
      for (const auto& [decl, where] : piece->references) {
        const auto* variable = cast<ValueDecl>(decl->getCanonicalDecl());
        if (!is_host_state(unit, *decl) || !first_user[is_hand_written].try_emplace(variable, &entry).second) continue;
        const auto other = first_user[!is_hand_written].find(variable);
        if (other == first_user[!is_hand_written].end()) continue;
        unit.error(Code::mutable_global, where,
                   fmt::format("'{}' and '{}' would see different copies of '{}' on the CPU; make both KB_EXPORT",
                               other->second->kernel.name, entry.kernel.name, decl->getNameAsString()));
      }
    }
  }
}

// Whether the piece would be compiled and linked even if nothing called it. It may call what no source defines.
bool is_dead_weight(const Piece& piece) {
  if (piece.decls.empty()) return !piece.words.empty() && piece.words[0].token->is(tok::kw_template);
  return llvm::all_of(piece.decls, [](const Decl* decl) {
    const auto* function = dyn_cast<FunctionDecl>(decl);
    return (function && function->doesThisDeclarationHaveABody() && !function->isInlined() &&
            !function->isTemplated()) ||
           has_running_initialiser(decl);
  });
}

llvm::SetVector<const Piece*> left_out(Program& program) {
  std::vector<Piece*> roots;
  for (const Imported& entry : program.exports) {
    if (!entry.kernel.gpu_only) roots.push_back(program.pieces->of(*entry.decl));
  }
  const llvm::SmallPtrSet<const Piece*, 32> needed(llvm::from_range, closure(roots));
  std::map<const Piece*, std::vector<const Piece*>> users;
  llvm::SetVector<const Piece*> result;
  for (const Piece& piece : program.pieces->all()) {
    for (const Piece* used : piece.uses) users[used].push_back(&piece);
    if (piece.not_compiled || (!needed.contains(&piece) && is_dead_weight(piece))) result.insert(&piece);
  }
  for (std::size_t k = 0; k < result.size(); ++k) result.insert_range(users[result[k]]);
  return result;
}

}  // namespace

void choose_cpu_text(Program& program) {
  judge_device_code(program);
  for (Imported& entry : program.exports) judge_export(program, entry);
  check_shared_state(program);
  const llvm::SetVector<const Piece*> dropped = left_out(program);
  for (const Piece* piece : dropped) {
    if (piece->file) piece->file->add(piece->span, edit::NotForCpu());
  }
  for (const auto& [decl, type] : program.types.imported()) {
    if (type && dropped.contains(program.pieces->of(*decl))) program.unit.source.gpu_only_types.insert(type->cpp);
  }
}

}  // namespace kbt
