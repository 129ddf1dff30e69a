// Work that was checked and recorded once, and runs any number of times as one piece.
#pragma once

#include "call/call.h"
#include "call/library.h"
#include "call/synced.h"
#include "queue/steps.h"
#include "queue/work.h"

namespace kbrt {

// What a recording has gathered.
struct RecordedWork {
  // Adds the other's steps after these, and what they use, except for its synced arrays.
  void append(const RecordedWork& other);
  void use(const Buffers& more);
  void use(const kb_library& library, const Kernel* reader_of_constants);

  struct Library {
    const kb_library* table;
    const Kernel* reader_of_constants;  // Null if no call reads any. A step owns it.
  };

  std::vector<std::shared_ptr<Build>> builds;  // Those of `libraries`. Declared first, to outlive the steps.
  std::vector<Step> steps;
  Buffers buffers;
  std::vector<Library> libraries;  // Whose code the steps run.
  RecordedSides synced;
  bool has_checks = false;  // Some kernel reports to its caller, so a run goes step by step, and waits.
  bool prints = false;      // A run waits for that too.
  std::int64_t calls = 0;
  std::int64_t copied_bytes = 0;
};

class Graph : public std::enable_shared_from_this<Graph> {
 public:
  Graph(std::shared_ptr<Stream> stream, RecordedWork work);

  // Queues all the steps. With a null stream, that is on the one that they were recorded on.
  void run(Stream* named);

 private:
  void check_can_run(Stream& stream) const;
  std::vector<SharedData*> update_constants(Device& device) const;
  void admit(Stream& stream, std::span<SharedData* const> constants) const;

  std::shared_ptr<Stream> stream_;
  RecordedWork work_;
  std::unique_ptr<Replay> replay_;  // Null if a run waits, or has nothing to do.
};

}  // namespace kbrt
