// The CPU's functions of CUDA's runtime API for streams and events. Work is done before its call returns, so a stream
// is only a number, and an event is the time at which it was recorded.
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "backends/cpu/host_api.h"
#include "backends/cpu/timing.h"

namespace kbrt::cpu::host {
namespace {

using namespace host_api;

// The null stream, cudaStreamLegacy and cudaStreamPerThread.
constexpr std::uintptr_t kBuiltInStreams = 3;

struct Event {
  bool has_timing;
  std::optional<Clock::time_point> recorded;
};

struct Handles {
  std::mutex mutex;
  std::uintptr_t next = kBuiltInStreams;
  std::set<void*> streams;
  std::map<void*, Event> events;

  void* fresh() { return reinterpret_cast<void*>(next++); }  // NOLINT(performance-no-int-to-ptr)

  void check_stream(void* stream) const {
    require(reinterpret_cast<std::uintptr_t>(stream) < kBuiltInStreams || streams.contains(stream),
            cudaErrorInvalidResourceHandle);
  }

  Event& event_at(void* event) {
    require(events.contains(event), cudaErrorInvalidResourceHandle);
    return events.at(event);
  }
};

Handles& handles() {
  static Handles& all = *new Handles;
  return all;
}

// As with_result, for a function that takes the table of handles first. It runs with that table locked.
template <auto Function, class... Arguments>
Result locked(Arguments... arguments) noexcept {
  return result_of([&] {
    const std::lock_guard lock(handles().mutex);
    Function(handles(), arguments...);
  });
}

void stream_priorities(int* least, int* greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = 0;
}

void create_stream(Handles& all, void** stream, unsigned flags, int /*priority*/) {
  require(stream && flags <= 1);
  *stream = *all.streams.insert(all.fresh()).first;
}

void destroy_stream(Handles& all, void* stream) {
  require(all.streams.erase(stream) > 0, cudaErrorInvalidResourceHandle);
}

void find_stream(Handles& all, void* stream) { all.check_stream(stream); }

void wait_for_event(Handles& all, void* stream, void* event, unsigned flags) {
  all.check_stream(stream);
  all.event_at(event);
  require(flags <= 1);
}

void create_event(Handles& all, void** event, unsigned flags) {
  constexpr unsigned kNoTiming = 2;
  require(event && flags <= 3);
  *event = all.events.emplace(all.fresh(), Event{(flags & kNoTiming) == 0, {}}).first->first;
}

void destroy_event(Handles& all, void* event) { require(all.events.erase(event) > 0, cudaErrorInvalidResourceHandle); }

void record_event(Handles& all, void* event, void* stream) {
  all.check_stream(stream);
  all.event_at(event).recorded = Clock::now();
}

void find_event(Handles& all, void* event) { all.event_at(event); }

void time_between(Handles& all, float* milliseconds, void* start, void* end) {
  require(milliseconds);
  const auto time_of = [&](void* handle) {
    const Event& event = all.event_at(handle);
    require(event.has_timing && event.recorded, cudaErrorInvalidResourceHandle);
    return event.recorded.value_or(Clock::time_point());
  };
  *milliseconds = std::chrono::duration<float, std::milli>(time_of(end) - time_of(start)).count();
}

}  // namespace

void add_stream_functions(kb_cuda_api& table) {
  table.stream_priorities = with_result<stream_priorities>;
  table.create_stream = locked<create_stream>;
  table.destroy_stream = locked<destroy_stream>;
  table.query_stream = locked<find_stream>;
  table.synchronize_stream = locked<find_stream>;
  table.wait_for_event = locked<wait_for_event>;
  table.create_event = locked<create_event>;
  table.destroy_event = locked<destroy_event>;
  table.record_event = locked<record_event>;
  table.query_event = locked<find_event>;
  table.synchronize_event = locked<find_event>;
  table.time_between = locked<time_between>;
}

}  // namespace kbrt::cpu::host
