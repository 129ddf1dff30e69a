#include "queue/dependencies.h"

namespace kbrt {

Commands dependencies_of(const Work& work, Behind behind) {
  Commands commands;
  add_if_pending(commands, behind == Behind::all_work ? work.stream.timeline.last_command : work.stream.last_host_copy);
  for (const BufferUse& use : work.buffers) add_if_pending(commands, use->timeline.last_command);
  if (work.reads) add_if_pending(commands, work.reads->last_write);
  return commands;
}

void enqueue_for(const Work& work, const std::shared_ptr<Command>& command) {
  command->device = &work.stream.device;
  command->stream = &work.stream;
  if (work.reads) work.reads->readers.reserve(work.reads->readers.size() + 1);
  enqueue(command, dependencies_of(work));
  work.stream.timeline.last_command = command;
  for (const BufferUse& use : work.buffers) use->timeline.last_command = command;
  if (!work.reads) return;
  std::erase_if(work.reads->readers,
                [&](const auto& reader) { return reader->is_done || reader->stream == &work.stream; });
  work.reads->readers.push_back(command);
}

}  // namespace kbrt
