// Takes a whole-array operation from the caller's views to a stream: checks them, chooses the device, and queues it.
#pragma once

#include "algorithms/operation.h"
#include "call/placement.h"

namespace kbrt {

// What the back ends do for a request.
struct OperationRunner {
  Device& host;
  // Throws if the device cannot run the operation. As for a kernel, it is asked before the operation is queued.
  void (*accept)(Device& device, const Operation& operation);
  // Hands the operation to the stream. It is done on return if it involves host memory. The caller holds an Access.
  void (*run)(Stream& stream, const Operation& operation);
};

// Every member throws for a bad call, and only `submit` writes anything.
class Request {
 public:
  explicit Request(kb_stream* stream) : placement_(stream) {}

  // Reads the next row, and returns its count of elements.
  std::int64_t add(const char* name, const kb_view* view, std::int64_t element_size, int alignment, Row::Use use);
  std::int64_t add(const char* name, const kb_view* view, NumberType type, Row::Use use) {
    return add(name, view, size_of(type), size_of(type), use);
  }

  // Throws, with both lengths, unless `holds`. `relation` completes "'row' must have ... 'other'".
  void require_length(bool holds, int row, const char* relation, int other) const;
  void require_same_length(int row, int other) const;

  void submit(const decltype(Operation::kind)& kind, const OperationRunner& runner);

 private:
  void check_overlaps() const;

  Placement placement_;
  Operation operation_;
  int row_count_ = 0;
};

}  // namespace kbrt
