// Answers the entries' questions about their kernels, and puts the widened thread functions into them.
#include "compile/lanes/lanes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compile/lanes/calls.h"
#include "compile/lanes/in_turn.h"
#include "compile/lanes/kernel.h"
#include "compile/lanes/polish.h"
#include "compile/lanes/primitives.h"
#include "compile/lanes/private_memory.h"
#include "compile/lanes/stack.h"
#include "compile/passes/passes.h"
#include "compile/passes/sites.h"

namespace kbt {
namespace lanes {
namespace {

using namespace llvm;

// Lets the function use an instruction set. best_isa in runtime/src/support/settings.cpp tests for each of these
// features, but for fast-gather, which is only advice.
void compile_for(Function& function, Isa isa) {
  if (isa == Isa::baseline) return;
  std::string features = function.getFnAttribute("target-features").getValueAsString().str() +
                         ",+sse3,+ssse3,+sse4.1,+sse4.2,+avx,+avx2,+fma,+bmi,+bmi2,+popcnt,+fast-gather";
  if (isa == Isa::avx512) features += ",+avx512f,+avx512vl,+avx512bw,+avx512dq";
  function.addFnAttr("target-features", features);
  function.addFnAttr("prefer-vector-width", "512");
  function.removeFnAttr("min-legal-vector-width");
}

// LLVM's later passes would turn malformed code into a wrong result as readily as into a crash.
void verify(const Function& function) {
  std::string problem;
  raw_string_ostream stream(problem);
  if (verifyFunction(function, &stream)) report_fatal_error(Twine(problem));
}

// The first of the user's functions that a thread function reaches is the kernel.
LaneReport name_kernel(Function& thread) {
  for (const Function* function : reachable_from(&thread)) {
    const DISubprogram* place = function->getSubprogram();
    if (place && is_users(*place))
      return {place->getName().str(), {place->getFilename().str(), place->getLine(), 0, {}}, {}, false, {}};
  }
  return {};
}

// Replaces `run` or `try_whole` with the widened thread function.
void inline_run(CallInst& run, Function& widened) {
  Function& entry = *run.getFunction();
  IRBuilder<> code(&entry.front().front());
  Value* is_done = code.CreateAlloca(code.getInt1Ty());
  code.SetInsertPoint(&run);
  code.CreateStore(code.getTrue(), is_done);
  CallInst* call = code.CreateCall(&widened, SmallVector<Value*>(run.args()));
  if (!run.use_empty()) run.replaceAllUsesWith(code.CreateLoad(code.getInt1Ty(), is_done));
  run.eraseFromParent();
  InlineFunctionInfo unused;
  InlineFunction(*call, unused);
  resolve(entry, Primitive::give_up, [&](CallInst& give_up) {
    IRBuilder<>(&give_up).CreateStore(code.getFalse(), is_done);
    return nullptr;
  });
}

// A kernel for one instruction set.
struct Entry {
  Function* function;
  Isa isa;
  bool is_for_any_rows;  // It also takes blocks whose rows are shorter than Kernel::row_lanes.
  // The entry's own copies of Kernel::prepared and Kernel::common_case. Null where it uses none.
  Function* general = nullptr;
  Function* common_case = nullptr;

  // Whether another entry has the same instruction set.
  bool is_second() const { return is_for_any_rows && isa != Isa::baseline; }
};

// Prepares one kernel, and then fills in its entries.
class EntryWriter {
 public:
  EntryWriter(Function& thread, std::vector<Entry> entries, ModuleState& state)
      : report_(name_kernel(thread)), state_(state), kernel_(thread, state), entries_(std::move(entries)) {
    if (kernel_.obstacle()) report_.notes.push_back(*kernel_.obstacle());
    if (!kernel_.prepared()) return;
    verify(*kernel_.prepared());
    report_.runs_as_warps = kernel_.runs_as_warps();
    for (Entry& entry : entries_) {
      if (entry.is_second() && !(kernel_.runs_as_warps() && kernel_.form_for(entry.isa).parts > 1)) continue;
      entry.general = &copy_for(*kernel_.prepared(), entry.isa);
      if (kernel_.common_case() && entry.isa != Isa::baseline)
        entry.common_case = &copy_for(*kernel_.common_case(), entry.isa);
    }
  }

  const Kernel& kernel() const { return kernel_; }

  LaneReport finish() {
    for (const Entry& entry : entries_) {
      const unsigned width = entry.general ? kernel_.form_for(entry.isa).width : 0;
      if (!entry.is_second()) report_.widths.at(static_cast<unsigned>(entry.isa)) = width;
      resolve(*entry.function, Primitive::width, kernel_.has_long_loops() ? ~0U : width);
      tidy(*entry.function, state_.analyses);
      if (entry.general) fill(entry);
      if (kernel_.has_long_loops()) {
        state_.for_scalars.flatten(*entry.function);
        compile_for(*entry.function, entry.isa);
      }
    }
    return std::move(report_);
  }

 private:
  Function& copy_for(Function& function, Isa isa) {
    Function& copy = private_copy(function);
    compile_for(copy, isa);
    if (!kernel_.runs_as_warps()) spread_locals(copy, kernel_.form_for(isa).width);
    return copy;
  }

  void fill(const Entry& entry) {
    VectorForm form = kernel_.form_for(entry.isa);
    form.has_even_rows = !entry.is_for_any_rows;
    const Widened widened = widen(*entry.general, form, kernel_.local_bytes_in_frame(), state_.analyses);
    form.is_whole = true;
    if (entry.common_case) widen(*entry.common_case, form, 0, state_.analyses);
    // The baseline's notes would only repeat that it lacks instructions.
    if (entry.isa == Isa::avx512) report_.notes = widened.notes;

    Function& function = *entry.function;
    state_.for_scalars.flatten(function);
    resolve(function, Primitive::trait, [&](CallInst& call) {
      // In the order of kb_lanes_traits.
      const std::array<std::uint64_t, 6> traits{kernel_.runs_as_warps(), entry.common_case != nullptr,
                                                kernel_.joins_blocks(),  kernel_.pauses(),
                                                widened.frame_bytes,     kernel_.row_lanes()};
      return ConstantInt::get(call.getType(), traits.at(constant_argument(call, 0)));
    });
    tidy(function, state_.analyses);
    for (CallInst* run : calls_of(function, Primitive::run)) inline_run(*run, *entry.general);
    for (CallInst* run : calls_of(function, Primitive::try_whole)) inline_run(*run, *entry.common_case);
    verify(function);
    compile_for(function, entry.isa);
    // Its frame may be too large for the stack that its caller is on.
    function.addFnAttr(Attribute::NoInline);
    if (function.hasOptNone()) return;
    tidy(function, state_.analyses);
    mark_for_polish(function);
  }

  LaneReport report_;
  ModuleState& state_;
  Kernel kernel_;
  std::vector<Entry> entries_;
};

Function* thread_of(const CallInst& call) { return cast<Function>(call.getArgOperand(0)->stripPointerCasts()); }

MapVector<Function*, std::vector<Entry>> find_entries(Module& module) {
  MapVector<Function*, std::vector<Entry>> entries;
  for (Function& function : module) {
    for (const CallInst* call : calls_of(function, Primitive::width))
      entries[thread_of(*call)].push_back(
          {&function, static_cast<Isa>(constant_argument(*call, 1)), constant_argument(*call, 2) != 0});
  }
  return entries;
}

// Replaces the primitives that are left. They are in code that runs one thread at a time.
void resolve_the_rest(Module& module, const std::map<Function*, EntryWriter>& writers) {
  for (Function& primitive : make_early_inc_range(module)) {
    const Primitive kind = primitive_of(primitive);
    if (kind == Primitive::none) continue;
    for (User* user : make_early_inc_range(primitive.users())) {
      auto* call = cast<CallInst>(user);
      Value* value = call->getType()->isVoidTy() ? nullptr : Constant::getNullValue(call->getType());
      if (kind == Primitive::rarely) value = call->getArgOperand(0);
      if (kind == Primitive::needs_own_stack)
        value = ConstantInt::get(call->getType(), writers.at(thread_of(*call)).kernel().needs_own_stack());
      if (Value* refusal = kind == Primitive::refusal ? writers.at(thread_of(*call)).kernel().refusal() : nullptr)
        value = refusal;
      if (value) call->replaceAllUsesWith(value);
      call->eraseFromParent();
    }
    primitive.eraseFromParent();
  }
}

}  // namespace
}  // namespace lanes

std::vector<LaneReport> run_threads_as_lanes(llvm::Module& module, bool is_optimised) {
  using namespace lanes;
  describe_primitives(module);
  describe_additions_in_turn(module);
  auto entries = find_entries(module);
  check_stack_before_deep_calls(llvm::to_vector(llvm::make_first_range(entries)));

  ModuleState state(is_optimised);
  std::map<llvm::Function*, EntryWriter> writers;
  for (auto& [thread, its_entries] : entries) writers.try_emplace(thread, *thread, std::move(its_entries), state);
  if (is_optimised) offer_vector_math(module);
  std::vector<LaneReport> reports;
  for (llvm::Function* thread : llvm::make_first_range(entries)) reports.push_back(writers.at(thread).finish());
  resolve_the_rest(module, writers);
  lower_additions_in_turn(module);
  return reports;
}

}  // namespace kbt
