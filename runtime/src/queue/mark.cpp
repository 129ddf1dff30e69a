#include "queue/mark.h"

#include "queue/submit.h"
#include "support/error.h"

namespace kbrt {

std::shared_ptr<TimeMark> TimeMark::put_on(Stream& stream) {
  refuse_if_recording(&stream, "a mark");
  throw_if_cancelled(stream);
  const auto mark = std::make_shared<TimeMark>();
  mark->order_ = std::make_shared<Buffer>(nullptr, 0, Buffer::Kind::host);
  mark->device_ = &stream.device;
  const Buffers buffers{{mark->order_, true}};
  auto stamp = [mark, &stream] { mark->stamp_ = stream.stamp(); };
  submit({stream, buffers}, /*would_block=*/false, stamp, [&] { return stamp; });
  return mark;
}

// A stream's failure is reported only once, so later waits for a mark that it dropped need an error of their own.
Timestamp& TimeMark::await() {
  synchronize(order_);
  if (stamp_) return *stamp_;
  throw Error(KB_ERROR_STATE, "the mark has no time, because its stream failed or was cancelled before it");
}

double TimeMark::seconds_since(TimeMark& earlier) {
  if (earlier.device_ != device_) {
    throw Error(KB_ERROR_ARGUMENT,
                "'earlier' is on " + earlier.device_->name + ", but this mark is on " + device_->name, 0);
  }
  const Timestamp& start = earlier.await();
  return await().seconds_since(start);
}

}  // namespace kbrt
