// Names stretches of a thread's time for Nsight Systems, or any other tool that takes NVTX ranges.
#pragma once

namespace kbrt {

// With no tool attached, it does nothing.
class ProfilerRange {
 public:
  explicit ProfilerRange(const char* name);
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

}  // namespace kbrt
