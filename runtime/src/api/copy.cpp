// The C API's copies and fills, of views and textures.
#include <kernelbind/runtime.h>

#include <optional>

#include "backends/devices.h"
#include "call/recorder.h"
#include "call/synced.h"
#include "memory/texture.h"
#include "queue/submit.h"
#include "queue/task.h"
#include "support/error.h"

using namespace kbrt;

namespace {

enum class Side { source, destination };

// A source or a destination.
struct End {
  Region region;
  Device* device;  // Null for host memory.
  Buffer* buffer;

  bool on_gpu() const { return device && !device->is_host(); }
  bool is_page_locked() const { return buffer && buffer->kind == Buffer::Kind::page_locked; }
};

// Between host memory the CPU does the work, whichever stream orders it.
Stream& worker_for(Stream& stream, const End& to, const End& from) {
  return to.on_gpu() || from.on_gpu() ? stream : host_device().default_stream();
}

// To a GPU, the CPU's buffers are host memory. What a host function moves within its device is part of that call.
void count_copy(const End& to, const End& from, std::int64_t bytes) {
  const Device* device = from.on_gpu() || !to.device ? from.device : to.device;
  if (!device || (to.device == from.device && Access::is_held())) return;
  const Counter inward = to.device == device ? Counter::bytes_to_device : Counter::bytes_to_host;
  count(device->position, to.device == from.device ? Counter::bytes_on_device : inward, bytes);
}

// Brings the ends of one copy or fill to a stream.
class Route {
 public:
  explicit Route(kb_stream* stream) : placement_(stream) {}

  // To a GPU, the CPU's buffers are host memory, so they tie nothing to a device.
  End add(const kb_view* view, int rank, std::int64_t element_size, Side side, int argument) {
    const char* name = side == Side::destination ? "destination" : "source";
    const Region region = Region::of(view, rank, element_size, name, argument);
    const End end{region, view->device, placement_.keep(*view, region, side == Side::destination, name, argument)};
    if (end.on_gpu()) placement_.require(*end.device, name, argument);
    return end;
  }

  Texture& add(kb_texture* handle, Side side) {
    return placement_.keep(handle, side == Side::destination, "texture", -1);
  }

  // Chooses the stream, and brings synced arrays to its device. `from` may be null.
  Stream& choose_stream(End& to, End* from) {
    for (End* end : {&to, from}) {
      if (Synced* synced = end ? Synced::from(end->buffer) : nullptr)
        synced_.add(*synced, end->region, end == from, end == &to);
    }
    Device* device = placement_.device() ? placement_.device() : Recorder::device_for(synced_);
    Stream& stream = placement_.stream_on(device ? *device : host_device());
    for (End* end : {&to, from}) {
      if (end && Synced::from(end->buffer)) end->device = device;
    }
    const bool is_queued = to.device == &stream.device && (!from || from->device == to.device);
    if (!is_queued && Recorder::current() && (!placement_.names_stream() || Recorder::current()->covers(stream)))
      refuse_to_record("a copy or fill that waits for host memory");
    recorder_ = Recorder::of(stream, placement_.names_stream());
    recorder_ ? recorder_->place(synced_, placement_) : synced_.place(device ? &stream : nullptr, placement_);
    return stream;
  }

  Buffers take_buffers() { return placement_.take_buffers(); }

  // The work is queued if both ends are on the stream's device. Otherwise it is done when this returns.
  // `step` hands it to the stream that does it. `copied_bytes` is for the counters.
  template <class Run>
  void submit(const Work& work, const End& to, const End& from, const Run& step, std::int64_t copied_bytes) {
    if (recorder_) return recorder_->add(work.buffers, step, /*calls=*/0, copied_bytes);
    auto run = [&worker = worker_for(work.stream, to, from), step] { step(worker); };
    if (to.device == &work.stream.device && from.device == to.device) {
      kbrt::submit(work, work.stream.would_block(to.region.bytes()), run, [&] { return run; });
    } else {
      wait_to_run(work, to.device || from.device || placement_.names_stream() ? Behind::all_work : Behind::host_copies);
      const Access access(work);
      run();
    }
    synced_.commit();
    count_copy(to, from, copied_bytes);
  }

 private:
  Placement placement_;
  SyncedUses synced_;
  Recorder* recorder_ = nullptr;
};

int rank_of(const kb_view* destination, std::int32_t element_size) {
  const int rank = required(destination, "destination").rank;
  if (rank < 1 || rank > 3) throw Error(KB_ERROR_ARGUMENT, "'destination' must have rank 1, 2 or 3", 0);
  if (element_size < 1) throw Error(KB_ERROR_ARGUMENT, "'element_size' must be positive");
  return rank;
}

void check_shapes(const End& to, const End& from, int rank) {
  if (to.region.extents == from.region.extents) return;
  throw Error(KB_ERROR_ARGUMENT,
              "cannot copy from shape " + to_string(from.region.extents, rank) + " to shape " +
                  to_string(to.region.extents, rank),
              0);
}

Copy describe(const End& to, const End& from, Route& route) {
  return {to.region,           from.region, !to.on_gpu(), !from.on_gpu(), to.is_page_locked() || from.is_page_locked(),
          route.take_buffers()};
}

void submit_copy(Route& route, Stream& stream, const End& to, const End& from, const Copy& copy) {
  route.submit({stream, copy.buffers}, to, from, [copy](Stream& worker) { worker.copy(copy); }, copy.to.bytes());
}

void copy_views(kb_stream* handle, const kb_view* destination, const kb_view* source, std::int32_t element_size,
                const std::optional<Callback>& callback) {
  const int rank = rank_of(destination, element_size);
  Route route(handle);
  End to = route.add(destination, rank, element_size, Side::destination, 0);
  End from = route.add(source, rank, element_size, Side::source, 1);
  check_shapes(to, from, rank);
  const bool is_idle =
      to.region.empty() || (to.region == from.region && Synced::from(to.buffer) == Synced::from(from.buffer));
  const bool is_synced = Synced::from(to.buffer) || Synced::from(from.buffer);
  if (!is_idle && overlap(to.region, from.region)) throw Error(KB_ERROR_ARGUMENT, "'destination' overlaps 'source'", 0);
  if (is_idle && !callback) return;
  if (is_synced && callback) {
    throw Error(KB_ERROR_ARGUMENT, "a synced array cannot be copied asynchronously", Synced::from(to.buffer) ? 0 : 1);
  }

  Stream& stream = route.choose_stream(to, &from);
  const Copy copy = describe(to, from, route);
  if (!callback) return submit_copy(route, stream, to, from, copy);
  Stream& worker = worker_for(stream, to, from);
  const auto work = [&worker, copy, is_idle] {
    if (!is_idle) worker.copy(copy);
    if (!copy.to_host && !copy.from_host) worker.sleep_until_done({});
  };
  start_copy_task({stream, copy.buffers}, work, *callback);
  if (!is_idle) count_copy(to, from, copy.to.bytes());
}

void copy_texture(kb_stream* handle, kb_texture* texture_handle, const kb_view* view, bool to_texture) {
  Route route(handle);
  Texture& texture = route.add(texture_handle, to_texture ? Side::destination : Side::source);
  const int rank = texture.description.rank;
  End texels{texture.texels, texture.storage->device, nullptr};
  End other = route.add(view, rank, texels.region.element_size(), to_texture ? Side::source : Side::destination, 0);
  End& to = to_texture ? texels : other;
  End& from = to_texture ? other : texels;
  check_shapes(to, from, rank);
  Stream& stream = route.choose_stream(to, &from);
  Copy copy = describe(to, from, route);
  copy.texture = &texture;
  copy.to_texture = to_texture;
  submit_copy(route, stream, to, from, copy);
}

}  // namespace

kb_status KB_CALL kb_copy(kb_stream* stream, const kb_view* destination, const kb_view* source, int32_t element_size) {
  return guarded([&] { copy_views(stream, destination, source, element_size, std::nullopt); });
}

kb_status KB_CALL kb_copy_async(kb_stream* stream, const kb_view* destination, const kb_view* source,
                                int32_t element_size, kb_callback done, void* context, kb_task** task) {
  return guarded([&] { copy_views(stream, destination, source, element_size, Callback{done, context, task}); });
}

kb_status KB_CALL kb_texture_write(kb_stream* stream, kb_texture* texture, const kb_view* source) {
  return guarded([&] { copy_texture(stream, texture, source, true); });
}

kb_status KB_CALL kb_texture_read(kb_stream* stream, kb_texture* texture, const kb_view* destination) {
  return guarded([&] { copy_texture(stream, texture, destination, false); });
}

kb_status KB_CALL kb_fill(kb_stream* stream, const kb_view* destination, const void* element, int32_t element_size) {
  return guarded([&] {
    const auto* bytes = &required(static_cast<const std::byte*>(element), "element");
    Route route(stream);
    End to = route.add(destination, rank_of(destination, element_size), element_size, Side::destination, 0);
    if (to.region.empty()) return;
    Stream& queue = route.choose_stream(to, nullptr);
    const Fill fill{to.region, {bytes, bytes + element_size}, route.take_buffers()};
    route.submit({queue, fill.buffers}, to, to, [fill](Stream& worker) { worker.fill(fill); }, /*copied_bytes=*/0);
  });
}
