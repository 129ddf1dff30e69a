// Which commands a piece of work must follow. Only queue/ includes this, and the functions need its lock.
#pragma once

#include "queue/command.h"
#include "queue/submit.h"

namespace kbrt {

Commands dependencies_of(const Work& work, Behind behind = Behind::all_work);

// Queues a command behind the work's dependencies, and makes it one for later work.
void enqueue_for(const Work& work, const std::shared_ptr<Command>& command);

// Work that outlives its caller's variables.
struct KeptWork {
  explicit KeptWork(const Work& work)
      : stream(work.stream.shared_from_this()), buffers(work.buffers), reads(work.reads.begin(), work.reads.end()) {}

  Work get() const { return {*stream, buffers, reads}; }

  std::shared_ptr<Stream> stream;
  Buffers buffers;
  std::vector<SharedData*> reads;
};

}  // namespace kbrt
