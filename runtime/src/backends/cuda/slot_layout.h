// Where a call's host views lie in a staging slot.
#pragma once

#include <algorithm>
#include <vector>

#include "call/call.h"
#include "memory/host_memory.h"

namespace kbrt::cuda {

// Inputs come first and outputs last, so that each direction is one copy.
class SlotLayout {
 public:
  struct Span {
    std::int64_t begin;
    std::int64_t end;
  };
  struct Spans {
    Span in;
    Span out;
  };

  explicit SlotLayout(std::vector<const Operand*> operands) : operands_(std::move(operands)) {
    std::ranges::sort(operands_, {}, [](const Operand* operand) {
      return !operand->needs_contents ? 2 : operand->written ? 1 : 0;
    });
  }

  std::size_t size() const { return operands_.size(); }
  bool all_windowed() const {
    return std::ranges::all_of(operands_, [](const Operand* operand) { return operand->windowed; });
  }

  // Calls visit(operand, the part of it that the indices of `box` need, its offset in the slot).
  template <class Visit>
  Spans each(const Box& box, Visit visit) const {
    Spans spans{};
    for (const Operand* operand : operands_) {
      const Box part = operand->windowed ? box : Box{{}, operand->region.extents};
      const std::int64_t offset = round_up(spans.out.end, kAlignment);
      visit(*operand, part, offset);
      spans.out.end = offset + volume(part.count) * operand->region.element_size();
      if (operand->needs_contents) spans.in.end = spans.out.end;
      if (operand->needs_contents && !operand->written) spans.out.begin = spans.out.end;
    }
    return spans;
  }

  // These copy a piece of a box between the views and a slot. A view that is not windowed is copied whole.
  void copy_in(const Box& box, const Box& piece, char* slot, decltype(&copy) how) const {
    each_piece(box, piece, slot, [&](const Operand& operand, const Region& staged, const Region& own) {
      if (operand.needs_contents) how(staged, own);
    });
  }
  void copy_out(const Box& box, const Box& piece, char* slot) const {
    each_piece(box, piece, slot, [&](const Operand& operand, const Region& staged, const Region& own) {
      if (operand.written) copy(own, staged);
    });
  }

  std::int64_t bytes(const Extents& range) const {
    return each({{}, range}, [](const Operand&, const Box&, std::int64_t) {}).out.end;
  }

 private:
  template <class Visit>
  void each_piece(const Box& box, const Box& piece, char* slot, Visit visit) const {
    each(box, [&](const Operand& operand, const Box& part, std::int64_t offset) {
      const Box within = operand.windowed ? piece : part;
      const Region staged = Region::dense(slot + offset, part.count, operand.region.element_size());
      visit(operand, staged.window(within), operand.region.window(part).window(within));
    });
  }

  std::vector<const Operand*> operands_;
};

}  // namespace kbrt::cuda
