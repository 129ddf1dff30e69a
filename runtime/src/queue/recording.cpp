#include "queue/recording.h"

#include "queue/work.h"
#include "support/error.h"

namespace kbrt {

Recording::Recording(Stream& stream) : stream_(stream) {
  if (current_) throw Error(KB_ERROR_STATE, "this thread is recording a graph already");
  if (Access::is_held()) throw Error(KB_ERROR_STATE, "a host function cannot record a graph");
  current_ = this;
  ++count_;
}

Recording::~Recording() {
  --count_;
  current_ = nullptr;
}

void refuse_to_record(const std::string& what, const char* advice) {
  throw Error(KB_ERROR_STATE, what + " cannot be recorded in a graph; " + advice);
}

}  // namespace kbrt
