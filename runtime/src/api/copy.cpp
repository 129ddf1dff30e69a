// The C API's copies and fills, of views and textures.
#include <kernelbind/runtime.h>

#include <optional>

#include "backends/cpu/cpu_device.h"
#include "call/synced.h"
#include "memory/texture.h"
#include "queue/schedule.h"
#include "support/error.h"

using namespace kbrt;

namespace {

// A source or a destination.
struct End {
  Region region;
  Device* device;  // Null for host memory.
  Buffer* buffer;

  bool on_gpu() const { return device && device->kind != KB_DEVICE_CPU; }
  bool is_page_locked() const { return buffer && buffer->kind == Buffer::Kind::page_locked; }
};

// Brings the ends of one copy or fill to a stream.
class Route {
 public:
  explicit Route(kb_stream* stream) : placement_(stream) {}

  // To a GPU, the CPU's buffers are host memory, so they tie nothing to a device.
  End add(const kb_view* view, int rank, std::int64_t element_size, const char* name, int argument) {
    const Region region = Region::of(view, rank, element_size, name, argument);
    const End end{region, view->device, placement_.keep(*view, region, name, argument)};
    if (end.on_gpu()) placement_.require(*end.device, name, argument);
    return end;
  }

  Texture& add(kb_texture* handle) { return placement_.keep(handle, "texture", -1); }

  // `from` may be null.
  Stream& settle(End& to, End* from) {
    for (End* end : {&to, from}) {
      if (Synced* synced = end ? Synced::from(end->buffer) : nullptr)
        synced_.add(*synced, end->region, end == from, end == &to);
    }
    Device* device = placement_.device() ? placement_.device() : synced_.current_device();
    Stream& stream = placement_.stream_on(device ? *device : cpu::device());
    synced_.place(device ? &stream : nullptr, placement_);
    for (End* end : {&to, from}) {
      if (end && Synced::from(end->buffer)) end->device = device;
    }
    return stream;
  }

  Buffers take_buffers() { return placement_.take_buffers(); }

  // Runs `work` now, or as a job.
  template <class Work>
  void submit(Stream& stream, const Buffers& buffers, bool can_be_queued, std::int64_t bytes, const Work& work) {
    if (can_be_queued && needs_a_job(stream, buffers, stream.would_block(bytes))) {
      add_job(stream, buffers, work);
    } else {
      const Turn turn(stream, buffers);
      work();
    }
    synced_.commit();
  }

 private:
  Placement placement_;
  SyncedUses synced_;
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

// Between host memory the CPU does the work, whichever stream orders it.
Stream& worker_for(Stream& stream, bool needs_gpu) { return needs_gpu ? stream : cpu::device().default_stream(); }

Copy describe(const End& to, const End& from, Route& route) {
  return {to.region,           from.region, !to.on_gpu(), !from.on_gpu(), to.is_page_locked() || from.is_page_locked(),
          route.take_buffers()};
}

void submit(Route& route, Stream& stream, const End& to, const End& from, const Copy& copy) {
  Stream& worker = worker_for(stream, to.on_gpu() || from.on_gpu());
  route.submit(stream, copy.buffers, to.device == &stream.device && from.device == &stream.device, copy.to.bytes(),
               [&worker, copy] { worker.copy(copy); });
}

void copy_views(kb_stream* handle, const kb_view* destination, const kb_view* source, std::int32_t element_size,
                const std::optional<Callback>& callback) {
  const int rank = rank_of(destination, element_size);
  Route route(handle);
  End to = route.add(destination, rank, element_size, "destination", 0);
  End from = route.add(source, rank, element_size, "source", 1);
  check_shapes(to, from, rank);
  const bool is_idle =
      to.region.empty() || (to.region == from.region && Synced::from(to.buffer) == Synced::from(from.buffer));
  const bool is_synced = Synced::from(to.buffer) || Synced::from(from.buffer);
  if (!is_idle && overlap(to.region, from.region)) throw Error(KB_ERROR_ARGUMENT, "'destination' overlaps 'source'", 0);
  if (is_idle && !callback) return;
  if (is_synced && callback) {
    throw Error(KB_ERROR_ARGUMENT, "a synced array cannot be copied asynchronously", Synced::from(to.buffer) ? 0 : 1);
  }

  Stream& stream = route.settle(to, &from);
  const Copy copy = describe(to, from, route);
  if (!callback) return submit(route, stream, to, from, copy);
  Stream& worker = worker_for(stream, to.on_gpu() || from.on_gpu());
  const auto work = [&worker, copy, is_idle] {
    if (!is_idle) worker.copy(copy);
    if (!copy.to_host && !copy.from_host) worker.sleep_until_done({});
  };
  add_task(stream, copy.buffers, work, *callback);
}

void copy_texture(kb_stream* handle, kb_texture* texture_handle, const kb_view* view, bool to_texture) {
  Route route(handle);
  Texture& texture = route.add(texture_handle);
  const int rank = texture.description.rank;
  End texels{texture.texels, &texture.storage->device, nullptr};
  End other = route.add(view, rank, texels.region.element_size(), to_texture ? "source" : "destination", 0);
  End& to = to_texture ? texels : other;
  End& from = to_texture ? other : texels;
  check_shapes(to, from, rank);
  Stream& stream = route.settle(to, &from);
  Copy copy = describe(to, from, route);
  copy.texture = &texture;
  copy.to_texture = to_texture;
  submit(route, stream, to, from, copy);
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
    End to = route.add(destination, rank_of(destination, element_size), element_size, "destination", 0);
    if (to.region.empty()) return;
    Stream& queue = route.settle(to, nullptr);
    const Fill fill{to.region, {bytes, bytes + element_size}, route.take_buffers()};
    Stream& worker = worker_for(queue, to.on_gpu());
    route.submit(queue, fill.buffers, to.device == &queue.device, to.region.bytes(),
                 [&worker, fill] { worker.fill(fill); });
  });
}
