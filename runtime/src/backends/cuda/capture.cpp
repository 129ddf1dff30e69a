#include "backends/cuda/capture.h"

#include "backends/cuda/gpu_buffer.h"
#include "queue/work.h"

namespace kbrt::cuda {
namespace {

constexpr const char* kRecording = "recording a graph";

class GpuReplay final : public Replay {
 public:
  GpuReplay(Gpu& gpu, Buffers scratch) : gpu_(gpu), scratch_(std::move(scratch)) {}
  // Runs may still be queued. The driver frees the program after them.
  ~GpuReplay() override {
    if (program_) gpu_.clean_up([this] { driver().cuGraphExecDestroy(program_); });
  }

  Result instantiate(CapturedGraph graph) { return driver().cuGraphInstantiateWithFlags(&program_, graph, 0); }

  void run(Stream& on, const Buffers& buffers) override {
    auto& stream = static_cast<GpuStream&>(on);
    const std::lock_guard one_launch(mutex_);
    const Gpu::Scope scope(gpu_);
    stream.begin_use(buffers);
    stream.begin_use(scratch_);
    gpu_.check(driver().cuGraphLaunch(program_, stream.queue()), "running a graph");
    stream.end_use(buffers);
    stream.end_use(scratch_);
    gpu_.flush(stream.queue());
  }

 private:
  Gpu& gpu_;
  Buffers scratch_;
  GraphProgram program_ = nullptr;
  std::mutex mutex_;  // Guards `scratch_` and `program_`.
};

}  // namespace

Capture::Capture(GpuStream& home)
    : home_(home),
      stream_(std::make_shared<GpuStream>(home.gpu(), GpuStream::Kind::captured)),
      no_context_waits_(home.gpu().exclude_context_waits()) {
  home.gpu().check(driver().cuStreamBeginCapture(stream_->queue(), kCaptureRelaxed), kRecording);
  current_ = this;
}

Capture::~Capture() {
  if (!std::exchange(current_, nullptr)) return;
  CapturedGraph graph = nullptr;
  driver().cuStreamEndCapture(stream_->queue(), &graph);
  if (graph) driver().cuGraphDestroy(graph);
}

char* Capture::allocate_anew(std::int64_t bytes) {
  return scratch_.emplace_back(BufferUse{std::make_shared<GpuBuffer>(home_, bytes), true})->data;
}

char* Capture::allocate(std::int64_t bytes) {
  std::pair<char* const, Block>* best = nullptr;
  for (auto& each : blocks_) {
    const Block& block = each.second;
    if (block.is_free && block.bytes >= bytes && (!best || block.bytes < best->second.bytes)) best = &each;
  }
  if (!best) best = &*blocks_.emplace(allocate_anew(bytes), Block{bytes, true}).first;
  best->second.is_free = false;
  return best->first;
}

void Capture::free(const char* memory) noexcept {
  if (const auto found = blocks_.find(memory); found != blocks_.end()) found->second.is_free = true;
}

// Each reduction leaves the workspace as the next one needs it, so it is zeroed only once, outside the graph.
char* Capture::workspace() {
  if (workspace_) return workspace_;
  char* memory = allocate_anew(kWorkspaceBytes);
  home_.gpu().check(driver().cuMemsetD8Async(memory, 0, kWorkspaceBytes, home_.queue()), "zeroing memory");
  return workspace_ = memory;
}

std::unique_ptr<Replay> Capture::finish() {
  Gpu& gpu = home_.gpu();
  auto replay = std::make_unique<GpuReplay>(gpu, std::move(scratch_));
  CapturedGraph graph = nullptr;
  current_ = nullptr;
  Result result = driver().cuStreamEndCapture(stream_->queue(), &graph);
  no_context_waits_.unlock();
  if (result == 0) result = replay->instantiate(graph);
  if (graph) driver().cuGraphDestroy(graph);
  gpu.check(result, kRecording);
  return replay;
}

std::unique_ptr<Replay> capture(GpuStream& home, std::span<const Step> steps) {
  const auto attempt = [&] {
    Capture capture(home);
    for (const Step& step : steps) step(capture.stream());
    return capture.finish();
  };
  try {
    return attempt();
  } catch (const Error& error) {
    if (error.status != KB_ERROR_OUT_OF_MEMORY) throw;
  }
  home.gpu().trim_pool();  // Trimming waits for the context, so it cannot be done during a capture.
  return attempt();
}

}  // namespace kbrt::cuda
