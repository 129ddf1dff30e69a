// Recorded work, and the form in which a back end runs it again and again.
#pragma once

#include <functional>
#include <span>

#include "memory/buffer.h"

namespace kbrt {

class Stream;

// Hands one piece of work to a stream, which need not be the one that it was recorded on. It owns all that it uses.
using Step = std::function<void(Stream&)>;

// Hands the steps over one by one, and stops at the first that fails.
void run_steps(std::span<const Step> steps, Stream& stream);

// Steps that a device has prepared. Many threads may run it.
class Replay {
 public:
  virtual ~Replay() = default;

  // As Stream::run and Stream::would_block. `buffers` are those of all the steps.
  virtual void run(Stream& stream, const Buffers& buffers) = 0;
  virtual bool would_block(const Stream& /*stream*/) const { return false; }
};

}  // namespace kbrt
