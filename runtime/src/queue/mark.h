// A point in a stream's work, and the time at which the device got there.
#pragma once

#include "queue/device.h"

namespace kbrt {

class TimeMark {
 public:
  // Queues a new mark.
  static std::shared_ptr<TimeMark> put_on(Stream& stream);

  // Waits until the device has reached both marks.
  double seconds_since(TimeMark& earlier);

 private:
  Timestamp& await();

  std::shared_ptr<Buffer> order_;     // An empty buffer that the mark's work writes, to wait for that work by.
  std::unique_ptr<Timestamp> stamp_;  // Null until that work has run.
  const Device* device_ = nullptr;
};

}  // namespace kbrt
