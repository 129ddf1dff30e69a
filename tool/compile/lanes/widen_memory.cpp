// Loads and stores. Where an address's guessed stride holds, they are plain or masked vector accesses. Otherwise they
// gather and scatter, with the processor's instructions or one lane at a time. An inactive lane touches no memory.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Instructions.h>

#include "compile/lanes/addresses.h"
#include "compile/lanes/common_case.h"
#include "compile/lanes/widener.h"

namespace kbt::lanes {

using namespace llvm;

namespace {

// Up to this many elements apart, loading all that lies between and shuffling is faster than a gather.
constexpr std::int64_t kLongestStep = 4;

// The bytes of a type that lies in a vector as it does in an array, or else 0.
unsigned element_bytes(Type* type) {
  const unsigned bits = type->isPointerTy() ? 64 : type->isVectorTy() ? 0 : type->getScalarSizeInBits();
  return is_contained({8U, 16U, 32U, 64U}, bits) ? bits / 8 : 0;
}

// A constant offset that both addresses have is added afterwards, so that the accesses to a row share one select.
Value* select_address(IRBuilderBase& code, Value* condition, Value* chosen, Value* other) {
  const DataLayout& layout = code.GetInsertBlock()->getDataLayout();
  APInt offset(64, 0), other_offset(64, 0);
  Value* base = chosen->stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
  Value* other_base = other->stripAndAccumulateConstantOffsets(layout, other_offset, /*AllowNonInbounds=*/true);
  if (offset != other_offset) return code.CreateSelect(condition, chosen, other);
  return code.CreatePtrAdd(code.CreateSelect(condition, base, other_base), code.getInt(offset));
}

}  // namespace

bool Widener::has_masked_access(Type* element) const {
  return form_.isa == Isa::avx512 || (form_.isa == Isa::avx2 && element_bytes(element) >= 4);
}

// How many elements apart the lanes' accesses probably are, if that makes them a vector access.
std::optional<std::int64_t> Widener::step_of(Instruction& access) const {
  const Shape address = shapes_.of(getLoadStorePointerOperand(&access));
  const std::int64_t bytes = element_bytes(getLoadStoreType(&access));
  if (!address.is_linear() || bytes == 0 || address.stride % bytes != 0 || access.isAtomic()) return {};
  const std::int64_t step = address.stride / bytes;
  return step >= -1 && step <= kLongestStep ? std::optional(step) : std::nullopt;
}

Value* Widener::can_skip_gather(const Strided& address, Type* element, std::int64_t step, bool may_give_up) {
  if (may_give_up) give_up_unless(address.holds);
  Value* holds = may_give_up ? code_.getTrue() : address.holds;
  return step == 0 || has_masked_access(element) ? holds : code_.CreateAnd(holds, all(mask_));
}

Value* Widener::widen_load(LoadInst& load) {
  // A masked load cannot be volatile, so a fence keeps it from being moved or merged.
  if (load.isVolatile() && !is_shared(load.getPointerOperand()))
    code_.CreateFence(AtomicOrdering::Acquire, SyncScope::SingleThread);
  const std::optional<std::int64_t> step = step_of(load);
  if (!step) {
    note(load, "a gather: neighbouring threads do not read neighbouring elements");
    return gather(load);
  }
  const Strided address = strided(load.getPointerOperand());
  const auto load_parts = [&] {
    const SmallVector<Value*> parts(
        map_range(seq(form_.parts), [&](unsigned part) { return load_part(load, address, part, *step); }));
    return parts.size() > 1 ? concatenateVectors(code_, parts) : parts.front();
  };
  return choose(
      can_skip_gather(address, load.getType(), *step, may_give_up_at(load)), load_parts, [&] { return gather(load); },
      /*is_likely=*/true);
}

Value* Widener::load_part(LoadInst& load, const Strided& address, unsigned part, std::int64_t step) {
  const unsigned lanes = part_width();
  Type* element = load.getType();
  const Align alignment = commonAlignment(load.getAlign(), element_bytes(element));
  Value* start = address.starts[part];
  Value* mask = slice(mask_, part * lanes, lanes);
  const auto at = [&](std::int64_t offset) { return code_.CreateConstGEP1_64(element, start, offset); };
  if (step == 0) {
    // One of two parts may have no active lane, and then borrows the other's address.
    if (form_.parts > 1) start = select_address(code_, any(mask), start, address.starts[1 - part]);
    return code_.CreateVectorSplat(lanes, code_.CreateAlignedLoad(element, start, alignment));
  }

  const bool is_masked = has_masked_access(element) && !is_true(mask);
  const auto read = [&](Value* from, unsigned count, Value* active) -> Value* {
    Type* type = FixedVectorType::get(element, count);
    if (!is_masked) return code_.CreateAlignedLoad(type, from, alignment);
    return code_.CreateMaskedLoad(type, from, alignment, active, Constant::getNullValue(type));
  };
  if (step == 1) return read(start, lanes, mask);
  if (step == -1)
    return code_.CreateVectorReverse(read(at(1 - std::int64_t{lanes}), lanes, code_.CreateVectorReverse(mask)));

  // The second half ends at the last lane's element, as the memory after that may not be there.
  const unsigned half = lanes / 2, count = half * step;
  SmallVector<Value*> halves;
  for (const unsigned skipped : {0U, static_cast<unsigned>(step - 1)}) {
    SmallVector<int> spread(count, static_cast<int>(lanes));
    for (unsigned k = 0; k < half; ++k) spread[k * step + skipped] = static_cast<int>(halves.size() * half + k);
    Value* active = code_.CreateShuffleVector(mask, Constant::getNullValue(mask->getType()), spread);
    Value* words = read(halves.empty() ? start : at(count - skipped), count, active);
    halves.push_back(code_.CreateShuffleVector(words, createStrideMask(skipped, step, half)));
  }
  return concatenateVectors(code_, halves);
}

Value* Widener::gather(LoadInst& load) {
  if (form_.isa == Isa::baseline || element_bytes(load.getType()) < 4 || load.isAtomic()) return for_each_lane(load);
  Type* type = wide_type(load.getType());
  return code_.CreateMaskedGather(type, vector(load.getPointerOperand()), load.getAlign(), mask_,
                                  Constant::getNullValue(type));
}

void Widener::find_store_groups(BasicBlock& block, ScalarEvolution& evolution) {
  SmallVector<StoreInst*> run;  // The latest stores, with nothing else that touches memory between them.
  for (Instruction& instruction : block) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    const std::int64_t step = store && store->isSimple() ? step_of(*store).value_or(0) : 0;
    if (step < 2) {
      if (instruction.mayReadOrWriteMemory()) run.clear();
      continue;
    }
    run.push_back(store);
    if (std::ssize(run) < step) continue;

    const std::int64_t bytes = element_bytes(getLoadStoreType(store));
    std::map<std::int64_t, StoreInst*> by_offset;
    for (StoreInst* each : ArrayRef(run).take_back(step)) {
      const std::optional<APInt> offset = evolution.computeConstantDifference(
          evolution.getSCEV(each->getPointerOperand()), evolution.getSCEV(store->getPointerOperand()));
      if (offset && offset->srem(bytes) == 0 && element_bytes(getLoadStoreType(each)) == bytes &&
          step_of(*each) == step)
        by_offset[offset->getSExtValue() / bytes] = each;
    }
    if (std::ssize(by_offset) < step || by_offset.rbegin()->first - by_offset.begin()->first >= step) continue;
    for (const auto& [offset, each] : by_offset) {
      store_groups_.try_emplace(each);
      store_groups_[store].push_back(each);
    }
    run.clear();
  }
}

void Widener::widen_store(StoreInst& store) {
  SmallVector<StoreInst*, 4> stores{&store};
  if (const auto group = store_groups_.find(&store); group != store_groups_.end()) stores = group->second;
  if (stores.empty()) return;

  Type* element = getLoadStoreType(&store);
  const auto scatter_all = [&]() -> Value* {
    for (StoreInst* each : stores) scatter(*each);
    return nullptr;
  };
  std::optional<std::int64_t> step = step_of(store);
  // Without masks, a store cannot leave gaps. Each part of a warp would need a last lane of its own.
  if (step && ((*step > std::ssize(stores) && !has_masked_access(element)) || (*step == 0 && form_.parts > 1))) {
    for_each_lane(store);
  } else if (!step) {
    note(store, "a scatter: neighbouring threads do not write neighbouring elements");
    scatter_all();
  } else {
    const Strided address = strided(stores.front()->getPointerOperand());
    const auto store_parts = [&]() -> Value* {
      for (unsigned part = 0; part < form_.parts; ++part) store_part(stores, address.starts[part], part, *step);
      return nullptr;
    };
    const bool may_give_up = any_of(stores, [](const StoreInst* each) { return may_give_up_at(*each); });
    choose(can_skip_gather(address, element, *step, may_give_up), store_parts, scatter_all, /*is_likely=*/true);
  }
  if (store.isVolatile() && !is_shared(store.getPointerOperand()))
    code_.CreateFence(AtomicOrdering::Release, SyncScope::SingleThread);
}

void Widener::store_part(ArrayRef<StoreInst*> stores, Value* start, unsigned part, std::int64_t step) {
  const unsigned lanes = part_width();
  Type* element = getLoadStoreType(stores.front());
  const Align alignment = commonAlignment(stores.front()->getAlign(), element_bytes(element));
  if (step == 0) {
    code_.CreateAlignedStore(in_last_lane(stores.front()->getValueOperand()), start, alignment);
    return;
  }

  Value* mask = slice(mask_, part * lanes, lanes);
  Value* is_plain = std::abs(step) > std::ssize(stores) ? code_.getFalse()
                    : !has_masked_access(element)       ? code_.getTrue()
                    // AVX2's masked stores take tens of cycles on AMD's processors.
                    : form_.isa == Isa::avx2 ? all(mask)
                                             : code_.getInt1(is_true(mask));
  SmallVector<Value*> members;
  for (StoreInst* store : stores) members.push_back(slice(vector(store->getValueOperand()), part * lanes, lanes));
  Value* contents = members.front();
  if (step == -1) {
    contents = code_.CreateVectorReverse(contents);
    mask = code_.CreateVectorReverse(mask);
    start = code_.CreateConstGEP1_64(element, start, 1 - std::int64_t{lanes});
  } else if (step > 1) {
    Type* words = FixedVectorType::get(code_.getIntNTy(8 * element_bytes(element)), lanes);
    for (Value*& member : members) member = code_.CreateBitOrPointerCast(member, words);
    members.resize(step, PoisonValue::get(words));
    contents = code_.CreateShuffleVector(concatenateVectors(code_, members), createInterleaveMask(lanes, step));
    SmallVector<int> spread;
    for (unsigned k = 0; k < lanes * step; ++k)
      spread.push_back(static_cast<int>(k % step < std::ssize(stores) ? k / step : lanes));
    mask = code_.CreateShuffleVector(mask, Constant::getNullValue(mask->getType()), spread);
  }
  const auto write = [&](bool is_masked) -> Value* {
    is_masked ? void(code_.CreateMaskedStore(contents, start, alignment, mask))
              : void(code_.CreateAlignedStore(contents, start, alignment));
    return nullptr;
  };
  choose(is_plain, [&] { return write(false); }, [&] { return write(true); });
}

void Widener::scatter(StoreInst& store) {
  if (form_.isa != Isa::avx512 || element_bytes(getLoadStoreType(&store)) < 4 || store.isAtomic()) {
    for_each_lane(store);
  } else {
    code_.CreateMaskedScatter(vector(store.getValueOperand()), vector(store.getPointerOperand()), store.getAlign(),
                              mask_);
  }
}

}  // namespace kbt::lanes
