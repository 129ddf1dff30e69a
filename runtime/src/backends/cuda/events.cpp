#include "backends/cuda/events.h"

namespace kbrt::cuda {
namespace {

constexpr const char* kWaiting = "waiting for queued work";

class OwnedEvent {
 public:
  OwnedEvent(Gpu& gpu, unsigned flags) : gpu_(gpu) {
    gpu.check(driver().cuEventCreate(&event_, flags), "creating an event");
  }
  OwnedEvent(const OwnedEvent&) = delete;
  OwnedEvent& operator=(const OwnedEvent&) = delete;
  ~OwnedEvent() {
    gpu_.clean_up([this] { driver().cuEventDestroy(event_); });
  }

  Event get() const { return event_; }
  void record(Queue queue) const { gpu_.check(driver().cuEventRecord(event_, queue), "recording an event"); }
  void wait() const { gpu_.check(driver().cuEventSynchronize(event_), kWaiting); }
  // A failure counts as done, and is left to the next call.
  bool is_done() const { return driver().cuEventQuery(event_) != kNotReady; }

 private:
  Gpu& gpu_;
  Event event_ = nullptr;
};

class GpuTimestamp final : public Timestamp {
 public:
  GpuTimestamp(Gpu& gpu, Queue queue) : gpu_(gpu), event_(gpu, 0) {
    event_.record(queue);
    gpu.flush(queue);
  }

  double seconds_since(const Timestamp& earlier) const override {
    const OwnedEvent& start = static_cast<const GpuTimestamp&>(earlier).event_;
    const Gpu::Scope scope(gpu_);
    start.wait();
    event_.wait();
    float milliseconds = 0;
    gpu_.check(driver().cuEventElapsedTime(&milliseconds, start.get(), event_.get()), "reading a mark");
    return static_cast<double>(milliseconds) / 1000;
  }

 private:
  Gpu& gpu_;
  OwnedEvent event_;
};

// Lets the driver have two pieces of work: the running one and the next. So the GPU is not idle while it gets a third.
class GpuThrottle final : public Throttle {
 public:
  GpuThrottle(Gpu& gpu, Queue queue) : gpu_(gpu), queue_(queue), ends_{{gpu, kFlags}, {gpu, kFlags}} {}

  bool is_open() override {
    const Gpu::Scope scope(gpu_);
    return oldest().is_done();
  }

  // Waking up takes longer than a short kernel, so this spins at first.
  void wait() override {
    const Gpu::Scope scope(gpu_);
    for (int looks = 0; looks < 48; ++looks) {
      if (oldest().is_done()) return;
    }
    oldest().wait();
  }

  void note_work() override {
    const Gpu::Scope scope(gpu_);
    ends_[pieces_++ % std::size(ends_)].record(queue_);
  }

 private:
  static constexpr unsigned kFlags = kEventNoTiming | kEventBlocking;

  const OwnedEvent& oldest() const { return ends_[pieces_ % std::size(ends_)]; }

  Gpu& gpu_;
  Queue queue_;
  OwnedEvent ends_[2];
  std::atomic<std::size_t> pieces_ = 0;
};

}  // namespace

std::unique_ptr<Timestamp> make_timestamp(Gpu& gpu, Queue queue) { return std::make_unique<GpuTimestamp>(gpu, queue); }

std::unique_ptr<Throttle> make_throttle(Gpu& gpu, Queue queue) { return std::make_unique<GpuThrottle>(gpu, queue); }

}  // namespace kbrt::cuda
