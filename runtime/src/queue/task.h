// A task is a command that ends with a callback. It can be cancelled until the device has done the work before it.
#pragma once

#include <functional>

#include "queue/work.h"

namespace kbrt {

struct Callback {
  kb_callback done;
  void* context;
  kb_task** task;  // Receives the task's handle. May be null.
};

// `copy` touches the caller's host memory.
void start_copy_task(const Work& work, std::function<void()> copy, const Callback& callback);
// These end when the work queued so far is done. Later work does not wait for a device's.
void start_wait_task(Stream& stream, const Callback& callback);
void start_wait_task(Device& device, const Callback& callback);

void cancel_task(kb_task* handle);
// As kb_stream_cancel.
void cancel_stream(Stream& stream);

}  // namespace kbrt
