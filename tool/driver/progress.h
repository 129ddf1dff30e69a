// Shows what a long run is doing. A run of a few seconds shows nothing.
//
// A terminal gets one line that is rewritten each second and then erased. A log gets a line on standard error now and
// then. KERNELBIND_PROGRESS may be "off", or "steps" for a line at each step and none that depends on the clock.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace kbt {

// Covers one phase. Nothing else may print while the object lives.
class Progress {
 public:
  // `describe` gives words such as "compiling square". Any thread may call it. MSBuild takes a line with "error" before
  // a colon for an error, so the words must have no colon.
  explicit Progress(std::function<std::string()> describe);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Says that `describe` has new words.
  void step();

 private:
  void show_until_finished();

  std::function<std::string()> describe_;
  bool shows_steps_ = false;
  std::mutex mutex_;
  std::condition_variable finished_;
  bool is_finished_ = false;
  std::thread thread_;
};

}  // namespace kbt
