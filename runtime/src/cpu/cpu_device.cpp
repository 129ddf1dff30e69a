#include "cpu/cpu_device.h"

#include "cpu/execute.h"
#include "host_memory.h"
#include "settings.h"

namespace kbrt::cpu {
namespace {

struct CpuBuffer final : Buffer {
  CpuBuffer(Device& device, std::int64_t bytes) : Buffer(device, bytes), block(allocate_host(bytes)) {
    data = block.get();
    fill_in_parallel(Region::dense(data, {1, 1, bytes}, 1), 0);
  }

  HostBlock block;
};

// Work is done by the time that it is "queued", which keeps every order that a queue would.
class CpuStream final : public Stream {
 public:
  using Stream::Stream;

  void run(const Call& call) override { execute(*this, call); }
  void copy(const Copy& copy) override { copy_in_parallel(copy.to, copy.from); }
  void synchronize() override {}
  std::shared_ptr<Buffer> allocate(std::int64_t bytes) override { return std::make_shared<CpuBuffer>(device, bytes); }
};

std::string describe() {
  constexpr const char* kIsaNames[] = {"", ", AVX2", ", AVX-512"};
  const int threads = settings().threads;
  return "cpu (" + std::to_string(threads) + (threads == 1 ? " thread" : " threads") + kIsaNames[settings().isa] + ")";
}

class CpuDevice final : public Device {
 public:
  CpuDevice() : Device(KB_DEVICE_CPU, describe()), stream_(std::make_shared<CpuStream>(*this)) {}

  void load(const kb_kernel& /*kernel*/) override {}
  Stream& default_stream() override { return *stream_; }
  std::shared_ptr<Stream> create_stream() override { return std::make_shared<CpuStream>(*this); }
  void write(const kb_constant& constant, std::span<const std::byte> bytes) override {
    if (constant.cpu) constant.cpu(bytes.data(), std::ssize(bytes));
  }
  void synchronize() override {}

 private:
  std::shared_ptr<Stream> stream_;
};

}  // namespace

Device& device() {
  static auto& cpu = *new CpuDevice;
  return cpu;
}

}  // namespace kbrt::cpu
