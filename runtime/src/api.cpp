// The C API, apart from kb_run and the last error.
#include <kernelbind/abi.h>

#include <map>

#include "cpu/cpu_device.h"
#include "cuda/gpu.h"
#include "device_choice.h"
#include "error.h"
#include "handles.h"
#include "placement.h"

using namespace kbrt;

namespace {

template <class T>
T& required(T* pointer, const char* name) {
  if (!pointer) throw Error(KB_ERROR_ARGUMENT, "'" + std::string(name) + "' is null");
  return *pointer;
}

kb_stream* default_stream_handle(Device& device) {
  static auto& mutex = *new std::mutex;
  static auto& handles = *new std::map<Device*, kb_stream*>;
  Stream& stream = device.default_stream();
  const std::lock_guard lock(mutex);
  kb_stream*& handle = handles[&device];
  if (!handle) handle = stream_handles().add(stream.shared_from_this());
  return handle;
}

void allocate(Stream& stream, std::int64_t bytes, kb_buffer** buffer, void** data) {
  kb_buffer*& handle = required(buffer, "buffer");
  void*& address = required(data, "data");
  if (bytes < 0) throw Error(KB_ERROR_ARGUMENT, "'bytes' is negative");
  std::shared_ptr<Buffer> created = stream.allocate(bytes);
  address = created->data;
  handle = buffer_handles().add(std::move(created));
}

bool on_gpu(const kb_view& view) { return view.device && view.device->kind != KB_DEVICE_CPU; }

}  // namespace

int32_t KB_CALL kb_abi_version() { return KB_ABI_VERSION; }

kb_device* KB_CALL kb_device_at(int32_t position) {
  Device* device = nullptr;
  guarded([&] {
    if (position == 0) device = &cpu::device();
    if (position > 0 && static_cast<std::size_t>(position) <= cuda::gpus().devices.size()) {
      device = cuda::gpus().devices[position - 1];
    }
  });
  return device;
}

int32_t KB_CALL kb_device_kind(const kb_device* device) { return device ? device->kind : -1; }

const char* KB_CALL kb_device_name(const kb_device* device) { return device ? device->name.c_str() : ""; }

kb_status KB_CALL kb_device_stream(kb_device* device, kb_stream** stream) {
  return guarded([&] { required(stream, "stream") = default_stream_handle(required(device, "device")); });
}

kb_status KB_CALL kb_device_synchronize(kb_device* device) {
  return guarded([&] { required(device, "device").synchronize(); });
}

kb_status KB_CALL kb_library_device(const kb_library* library, kb_device** device, const char** reason) {
  return guarded([&] {
    check_abi_version(required(library, "library"));
    const DeviceChoice& choice = device_choice(*library);
    required(device, "device") = choice.device;
    if (reason) *reason = choice.reason.c_str();
  });
}

kb_status KB_CALL kb_library_verify(const kb_library* library, uint64_t checksum) {
  return guarded([&] {
    check_abi_version(required(library, "library"));
    if (library->checksum == checksum) return;
    throw Error(KB_ERROR_VERSION, "the native library '" + std::string(library->name) +
                                      "' is stale: its kernels differ from those that the calling code was generated "
                                      "for; rebuild both");
  });
}

kb_status KB_CALL kb_stream_create(kb_device* device, kb_stream** stream) {
  return guarded([&] {
    kb_stream*& result = required(stream, "stream");
    result = stream_handles().add(required(device, "device").create_stream());
  });
}

kb_status KB_CALL kb_stream_synchronize(kb_stream* stream) {
  return guarded([&] { required(find_stream(stream).get(), "stream").synchronize(); });
}

void KB_CALL kb_stream_release(kb_stream* stream) {
  guarded([&] {
    const std::shared_ptr<Stream> found = stream_handles().find(stream);
    if (found && found.get() != &found->device.default_stream()) stream_handles().remove(stream);
  });
}

kb_status KB_CALL kb_buffer_create(kb_device* device, int64_t bytes, kb_buffer** buffer, void** data) {
  return guarded([&] { allocate(required(device, "device").default_stream(), bytes, buffer, data); });
}

kb_status KB_CALL kb_stream_allocate(kb_stream* stream, int64_t bytes, kb_buffer** buffer, void** data) {
  return guarded([&] { allocate(required(find_stream(stream).get(), "stream"), bytes, buffer, data); });
}

void KB_CALL kb_buffer_release(kb_buffer* buffer) {
  guarded([&] { buffer_handles().remove(buffer); });
}

kb_status KB_CALL kb_copy(kb_stream* stream, const kb_view* destination, const kb_view* source, int32_t element_size) {
  return guarded([&] {
    const int rank = required(destination, "destination").rank;
    if (rank < 1 || rank > 3) throw Error(KB_ERROR_ARGUMENT, "'destination' must have rank 1, 2 or 3", 0);
    if (element_size < 1) throw Error(KB_ERROR_ARGUMENT, "'element_size' must be positive");
    const Region to = Region::of(destination, rank, element_size, "destination", 0);
    const Region from = Region::of(source, rank, element_size, "source", 1);
    if (to.extents != from.extents) {
      throw Error(
          KB_ERROR_ARGUMENT,
          "cannot copy from shape " + to_string(from.extents, rank) + " to shape " + to_string(to.extents, rank), 0);
    }

    // To a GPU, the CPU's buffers are host memory.
    Placement placement(stream);
    placement.keep(*destination, to, "destination", 0);
    placement.keep(*source, from, "source", 1);
    if (on_gpu(*destination)) placement.require(*destination->device, "destination", 0);
    if (on_gpu(*source)) placement.require(*source->device, "source", 1);
    if (to.empty() || to == from) return;
    if (overlap(to, from)) throw Error(KB_ERROR_ARGUMENT, "'destination' overlaps 'source'", 0);

    const Copy copy{to, from, !on_gpu(*destination), !on_gpu(*source), placement.take_buffers()};
    const BufferLocks locks(copy.buffers);
    (copy.to_host && copy.from_host ? cpu::device().default_stream() : placement.stream_on(*placement.device()))
        .copy(copy);
  });
}
