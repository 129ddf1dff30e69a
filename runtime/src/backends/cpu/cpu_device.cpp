#include "backends/cpu/cpu_device.h"

#include "backends/cpu/execute.h"
#include "backends/cpu/limits.h"
#include "backends/cpu/replay.h"
#include "backends/cpu/timing.h"
#include "call/host_code.h"
#include "host_api/allocations.h"
#include "memory/host_memory.h"
#include "memory/texture.h"
#include "support/process.h"
#include "support/settings.h"

namespace kbrt::cpu {
namespace {

struct CpuBuffer final : Buffer {
  CpuBuffer(Device* device, std::int64_t bytes, Kind kind = Kind::owned)
      : Buffer(device, bytes, kind), block(allocate_host(bytes)), counted(0, bytes) {
    data = block.get();
    fill_in_parallel(Region::dense(data, {1, 1, bytes}, 1), 0);
    // A hand-written export may be given its address, and copy to it.
    host_api::add_allocation(
        {data, static_cast<std::size_t>(bytes), device ? KB_MEMORY_DEVICE : KB_MEMORY_PINNED, device, nullptr});
  }
  CpuBuffer(const CpuBuffer&) = delete;
  CpuBuffer& operator=(const CpuBuffer&) = delete;
  ~CpuBuffer() override { host_api::forget_allocation(data); }

  HostBlock block;
  MemoryInUse counted;
};

struct CpuTexture final : Texture {
  CpuTexture(Device& device, const kb_texture_description& description) : Texture(description) {
    storage = std::make_shared<CpuBuffer>(&device, texels.bytes());
    texels.data = storage->data;
    object = {description, storage->data, description.extents[description.rank - 1]};
    for (kb_texture_operand& each : operands) {
      each.object = reinterpret_cast<std::uintptr_t>(&object);
      each.data = storage->data;
    }
  }

  kb_texels object{};
};

struct CpuTimestamp final : Timestamp {
  double seconds_since(const Timestamp& earlier) const override {
    return std::chrono::duration<double>(time - static_cast<const CpuTimestamp&>(earlier).time).count();
  }

  Clock::time_point time = Clock::now();
};

float size_of(const Call& call) { return static_cast<float>(volume(call.range)); }

// The CPU has no queue of its own: work is done when these return, so what is queued becomes a command. The default
// stream spares short work that detour, which would take longer than the work.
class CpuStream final : public Stream {
 public:
  using Stream::Stream;

  void run(const Call& call) override {
    if (call.buffers.empty() || !call.is_index_kernel()) return execute(*this, call);
    const Clock::time_point start = Clock::now();
    execute(*this, call);
    timings_of(*call.kernel).wall_nanoseconds = nanoseconds_since(start) / std::max(size_of(call), 1.0f);
  }
  void copy(const Copy& copy) override { copy_in_parallel(copy.to, copy.from); }
  void fill(const Fill& fill) override { fill_in_parallel(fill.to, fill.element); }

  // A __global__ kernel is never queued, so that a divergent barrier is reported by its own call.
  bool never_queues(const Call& call) const override { return call.is_global_kernel() && is_default(); }
  bool would_block(const Call& call) const override {
    if (!is_default()) return true;
    const float last = timings_of(*call.kernel).wall_nanoseconds;
    return last == 0 || last * size_of(call) > kShortWorkNanoseconds;
  }
  bool would_block(std::int64_t bytes) const override { return !is_default() || bytes > 16 << 20; }

  void synchronize() override {}
  void sleep_until_done(const Buffers& /*buffers*/) override {}
  std::shared_ptr<Buffer> allocate(std::int64_t bytes) override { return std::make_shared<CpuBuffer>(&device, bytes); }
  std::unique_ptr<Timestamp> stamp() override { return std::make_unique<CpuTimestamp>(); }

  // The function's launches refer to its stack, so they cannot be kept. Each run of the graph calls it again.
  void rehearse(const Call& call) override {
    kb_fault fault{};
    rehearse_host_code(call.kernel->table.cpu->host, call, *this, nullptr, &fault);
  }
  std::unique_ptr<Replay> prepare(std::span<const Step> steps) override { return std::make_unique<CpuReplay>(steps); }
};

std::string describe() {
  constexpr const char* kIsaNames[] = {"", ", AVX2", ", AVX-512"};
  const int threads = settings().threads;
  return "cpu (" + std::to_string(threads) + (threads == 1 ? " thread" : " threads") + kIsaNames[settings().isa] + ")";
}

class CpuDevice final : public Device {
 public:
  CpuDevice() : Device(KB_DEVICE_CPU, 0, describe()), stream_(std::make_shared<CpuStream>(*this)) {}

  void accept(const Call& call) override {
    if (call.is_global_kernel())
      check_launch(call.kernel->name, call.config(), kLaunchLimits, call.kernel->parameter_count());
  }
  Stream& default_stream() override { return *stream_; }
  std::shared_ptr<Stream> create_stream() override { return std::make_shared<CpuStream>(*this); }
  std::shared_ptr<Buffer> allocate_pinned(std::int64_t bytes) override {
    return std::make_shared<CpuBuffer>(nullptr, bytes, Buffer::Kind::host);
  }
  std::shared_ptr<Buffer> wrap(char* data, std::int64_t bytes) override {
    auto buffer = std::make_shared<Buffer>(this, bytes, Buffer::Kind::wrapped);
    buffer->data = data;
    return buffer;
  }
  std::shared_ptr<Texture> create_texture(const kb_texture_description& description) override {
    return std::make_shared<CpuTexture>(*this, description);
  }
  void write(const kb_constant& constant, std::span<const std::byte> bytes) override {
    if (constant.cpu) constant.cpu(bytes.data(), std::ssize(bytes));
  }
  void synchronize() override {}
  MemoryFigures memory(bool /*wants_free*/) override {
    const auto [all_bytes, free_bytes] = physical_memory();
    return {static_cast<std::int64_t>(all_bytes), static_cast<std::int64_t>(free_bytes)};
  }
  int capability() override { return 0; }

 private:
  std::shared_ptr<Stream> stream_;
};

}  // namespace

Device& device() {
  static auto& cpu = *new CpuDevice;
  return cpu;
}

}  // namespace kbrt::cpu
