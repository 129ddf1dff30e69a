// What the queue remembers about one stream or buffer. Only queue/ looks inside, and it holds its lock meanwhile.
#pragma once

#include <memory>
#include <vector>

namespace kbrt {

struct Command;
struct Failure;

struct Timeline {
  std::shared_ptr<Command> last_command;
  std::vector<std::shared_ptr<Failure>> failures;  // Of queued work, oldest first, for the next wait to report.
};

}  // namespace kbrt
