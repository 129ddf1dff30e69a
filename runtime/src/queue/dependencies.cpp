#include "queue/dependencies.h"

namespace kbrt {

Commands dependencies_of(const Work& work, Behind behind) {
  Commands commands;
  add_if_pending(commands, behind == Behind::all_work ? work.stream.timeline.last_command : work.stream.last_host_copy);
  for (const BufferUse& use : work.buffers) add_if_pending(commands, use->timeline.last_command);
  for (const SharedData* data : work.reads) add_if_pending(commands, data->last_write);
  return commands;
}

void enqueue_for(const Work& work, const std::shared_ptr<Command>& command) {
  command->device = &work.stream.device;
  command->stream = &work.stream;
  for (SharedData* data : work.reads) data->readers.reserve(data->readers.size() + 1);
  enqueue(command, dependencies_of(work));
  work.stream.timeline.last_command = command;
  for (const BufferUse& use : work.buffers) use->timeline.last_command = command;
  for (SharedData* data : work.reads) {
    std::erase_if(data->readers, [&](const auto& reader) { return reader->is_done || reader->stream == &work.stream; });
    data->readers.push_back(command);
  }
}

}  // namespace kbrt
