// Short programs that use the C API. Each checks its results, and stops at the first call that fails.
#pragma once

#include <future>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "backends/cuda/algorithms/parameters.h"
#include "library.h"

namespace scenarios {

using Numbers = std::vector<std::uint32_t>;

struct Failure {
  kb_status status;
  std::string message;
};

// Not a Failure: no fault excuses this.
inline void expect(bool condition, const std::string& otherwise) {
  if (!condition) throw std::logic_error(otherwise);
}

inline void check(kb_status status) {
  expect(!fake::has_current_context(), "a context was left current");
  if (status != KB_OK) throw Failure{status, kb_last_error()};
}

inline kb_device* device() {
  kb_device* chosen = nullptr;
  check(kb_library_device(&library::all, &chosen, nullptr));
  return chosen;
}

inline Numbers numbers(std::size_t count, int steps = 0) {
  Numbers all(count);
  std::iota(all.begin(), all.end(), 7);
  while (steps-- > 0) std::ranges::transform(all, all.begin(), library::stepped);
  return all;
}

inline kb_view view_of(Numbers& host) { return {host.data(), nullptr, nullptr, 1, {std::ssize(host)}, {4}}; }

struct Buffer {
  explicit Buffer(std::int64_t count, bool is_pinned = false)
      : view{nullptr, is_pinned ? nullptr : device(), nullptr, 1, {count}, {4}} {
    check((is_pinned ? kb_buffer_create_pinned : kb_buffer_create)(device(), count * 4, &view.buffer, &view.data));
  }
  explicit Buffer(Numbers& synced) : view(view_of(synced)) {
    check(kb_buffer_create_synced(view.data, view.extents[0] * 4, &view.buffer));
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { kb_buffer_release(view.buffer); }

  kb_view view;
};

struct Stream {
  explicit Stream(bool is_cancellable = false) {
    check((is_cancellable ? kb_stream_create_cancellable : kb_stream_create)(device(), &handle));
  }
  Stream(const Stream&) = delete;
  ~Stream() { kb_stream_release(handle); }

  kb_stream* handle = nullptr;
};

inline void copy(const kb_view& to, const kb_view& from) { check(kb_copy(nullptr, &to, &from, 4)); }

inline void run(const kb_kernel& kernel, const kb_view& data, kb_stream* stream = nullptr, const kb_view& result = {}) {
  const void* arguments[] = {&data, &result};
  check(kb_run(&library::all, &kernel, stream, arguments));
}

template <class Start>
void await(Start start) {
  using Promise = std::promise<Failure>;
  auto promise = std::make_unique<Promise>();
  std::future<Failure> outcome = promise->get_future();
  const kb_callback done = [](void* context, kb_status status) {
    std::unique_ptr<Promise>(static_cast<Promise*>(context))->set_value({status, kb_last_error()});
  };
  check(start(done, promise.get()));
  static_cast<void>(promise.release());  // NOLINT(bugprone-unused-return-value): `done` has it.
  if (const Failure failure = outcome.get(); failure.status != KB_OK) throw Failure(failure);
}

constexpr int kSmall = 1000;
constexpr int kLarge = 300'000;  // Two chunks or more.

template <const kb_kernel& Kernel, int Count>
void call_on_array() {
  Numbers data = numbers(Count);
  try {
    run(Kernel, view_of(data));
  } catch (const Failure& failure) {
    expect(failure.status != KB_ERROR_OUT_OF_MEMORY || data == numbers(Count),
           "a call that may be repeated has written");
    throw;
  }
  expect(data == numbers(Count, 1), "wrong elements");
}

template <int Count>
void sum_of_array() {
  Numbers data = numbers(Count);
  std::uint64_t sum = 0;
  run(library::sum, view_of(data), nullptr, {&sum, nullptr, nullptr, 1, {1}, {8}});
  expect(sum == std::accumulate(data.begin(), data.end(), std::uint64_t{0}), "a wrong sum");
}

inline void allocate_and_fill() {
  const Buffer buffer(kSmall);
  Numbers found = numbers(kSmall);
  copy(view_of(found), buffer.view);
  expect(found == Numbers(kSmall), "a buffer was not zeroed");
  const std::uint32_t pair[] = {5, 6};
  kb_view pairs = buffer.view;
  pairs.extents[0] /= 2;
  pairs.strides[0] *= 2;
  check(kb_fill(nullptr, &pairs, pair, sizeof pair));
  copy(view_of(found), buffer.view);
  for (std::size_t k = 0; k < found.size(); ++k) expect(found[k] == pair[k % 2], "a wrong fill");
}

inline void two_streams() {
  const Stream first, second;
  const Buffer buffer(kSmall), abandoned(kSmall);
  Numbers data = numbers(kSmall);
  copy(buffer.view, view_of(data));
  for (kb_stream* stream : {first.handle, second.handle, first.handle}) run(library::step, buffer.view, stream);
  run(library::step, abandoned.view, second.handle);
  copy(view_of(data), buffer.view);
  expect(data == numbers(kSmall, 3), "the calls lost their order");
}

// From its third time on, a call skips the checks of its views.
inline void repeated_calls() {
  const Stream stream;
  Numbers data = numbers(kSmall);
  kb_view stale;
  {
    const Buffer buffer(kSmall);
    copy(buffer.view, view_of(data));
    for (int call = 0; call < 4; ++call) run(library::step, buffer.view, call == 3 ? stream.handle : nullptr);
    copy(view_of(data), buffer.view);
    stale = buffer.view;
  }
  expect(data == numbers(kSmall, 4), "wrong elements");
  const void* arguments[] = {&stale};
  expect(kb_run(&library::all, &library::step, nullptr, arguments) == KB_ERROR_RELEASED, "a released buffer was used");
}

inline void async_copies() {
  const Stream stream;
  const Buffer buffer(kSmall);
  Numbers data = numbers(kSmall);
  const kb_view host = view_of(data);
  const auto copy_async = [&](const kb_view& to, const kb_view& from) {
    await([&](kb_callback done, void* context) {
      return kb_copy_async(stream.handle, &to, &from, 4, done, context, nullptr);
    });
  };
  copy_async(buffer.view, host);
  run(library::step, buffer.view, stream.handle);
  await([&](kb_callback done, void* context) {
    return kb_stream_synchronize_async(stream.handle, done, context, nullptr);
  });
  run(library::step, buffer.view);
  await([&](kb_callback done, void* context) { return kb_device_synchronize_async(device(), done, context, nullptr); });
  copy_async(host, buffer.view);
  expect(data == numbers(kSmall, 2), "wrong elements");
}

inline void pinned_buffer() {
  const Buffer pinned(kSmall, /*is_pinned=*/true), buffer(kSmall);
  Numbers data = numbers(kSmall);
  copy(pinned.view, view_of(data));
  run(library::step, pinned.view);
  copy(buffer.view, pinned.view);
  run(library::step, buffer.view);
  copy(pinned.view, buffer.view);
  copy(view_of(data), pinned.view);
  expect(data == numbers(kSmall, 2), "wrong elements");
}

inline void synced_array() {
  Numbers data = numbers(kSmall);
  const Buffer synced(data);
  run(library::step, synced.view);
  run(library::step, synced.view);
  check(kb_buffer_access(synced.view.buffer, KB_SYNCED_READ));
  expect(data == numbers(kSmall, 2), "wrong elements");
}

template <int Rank>
void texture() {
  const kb_texture_description description{{32, 32}, Rank, KB_CHANNEL_UNSIGNED, 32, 1, KB_FILTER_POINT, {}, 0};
  kb_texture* handle = nullptr;
  check(kb_texture_create(device(), &description, &handle));
  const std::unique_ptr<kb_texture, void (*)(kb_texture*)> owner(handle, kb_texture_release);
  Numbers texels = numbers(Rank == 1 ? 32 : 1024), found(texels.size());
  kb_view view{texels.data(), nullptr, nullptr, Rank, {32, 32}, {Rank == 1 ? 4 : 128, 4}};
  check(kb_texture_write(nullptr, handle, &view));
  view.data = found.data();
  check(kb_texture_read(nullptr, handle, &view));
  expect(found == texels, "wrong texels");
}

inline void debug_call() {
  const Buffer buffer(kSmall);
  const void* arguments[] = {&buffer.view};
  check(kb_run(&library::debug, &library::step, nullptr, arguments));
  Numbers found(kSmall);
  copy(view_of(found), buffer.view);
  expect(found == Numbers(kSmall, library::stepped(0)), "wrong elements");
}

inline kb_status read_constant(const kb_view& result, kb_stream* stream,
                               const kb_launch_config& config = {{1, 1, 1}, {1, 1, 1}, 0}) {
  const void* arguments[] = {&result, &config};
  return kb_run(&library::with_constant, &library::read_constant, stream, arguments);
}

// Each call keeps the value that it was made with, even on a stream that is released.
inline void constants() {
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  const Stream kept;
  const Buffer results[] = {Buffer(1), Buffer(1), Buffer(1)};
  for (std::uint32_t value = 0; value < 3; ++value) {
    const void* arguments[] = {&value};
    check(kb_run(&library::with_constant, &library::set_constant, nullptr, arguments));
    check(read_constant(results[value].view, value == 1 ? Stream().handle : kept.handle));
  }
  for (std::uint32_t value = 0; value < 3; ++value) {
    Numbers found(1);
    copy(view_of(found), results[value].view);
    expect(found[0] == value, "a call saw another value of the constant");
  }
}

// Stands in for the runtime's own kernel. It names the scratch memory, which must last until it has run.
inline fake::Work scan_kernel(void** parameters) {
  const auto given = *static_cast<const kbrt::cuda::algorithms::ScanParameters*>(parameters[0]);
  return {given.states, [given] {
            const auto* from = static_cast<const std::uint32_t*>(given.from);
            std::inclusive_scan(from, from + given.count, static_cast<std::uint32_t*>(given.to));
          }};
}

// From an array to a buffer, queued in place on another stream, and back to the array.
inline void scans() {
  static std::once_flag defined;
  std::call_once(defined, [] { fake::define_kernels("scan_u32", scan_kernel); });
  Numbers data = numbers(kSmall);
  const kb_view array = view_of(data);
  const Buffer sums(kSmall);
  check(kb_inclusive_scan(nullptr, &array, &sums.view, KB_TYPE_UINT32));
  check(kb_inclusive_scan(Stream().handle, &sums.view, &sums.view, KB_TYPE_UINT32));
  check(kb_inclusive_scan(nullptr, &sums.view, &array, KB_TYPE_UINT32));
  Numbers expected = numbers(kSmall);
  for (int round = 0; round < 3; ++round) std::inclusive_scan(expected.begin(), expected.end(), expected.begin());
  expect(data == expected, "a scan is wrong");
}

using Graph = std::unique_ptr<kb_graph, void (*)(kb_graph*)>;

template <class Queue>
Graph record(kb_stream* stream, Queue queue) {
  check(kb_graph_begin(stream));
  try {
    queue();
  } catch (...) {
    check(kb_graph_end(nullptr));
    throw;
  }
  kb_graph* graph = nullptr;
  check(kb_graph_end(&graph));
  return {graph, kb_graph_release};
}

// The graph has scratch memory and a workspace. It outlives a buffer and its stream, and is released with runs queued.
inline void graph() {
  const Stream other;
  const Buffer result(kSmall), total(2);
  const kb_view sum{total.view.data, device(), total.view.buffer, 1, {1}, {8}};
  Numbers data = numbers(kSmall);
  const Buffer synced(data);
  Graph recorded = [&] {
    const Stream stream;
    const Buffer padded(kSmall + 1);
    kb_view misaligned = padded.view;
    misaligned.data = static_cast<char*>(misaligned.data) + 1;
    misaligned.extents[0] = kSmall;
    return record(stream.handle, [&] {
      run(library::step, synced.view, stream.handle);
      check(kb_copy(stream.handle, &misaligned, &synced.view, 4));
      run(library::step_whole, misaligned, stream.handle);
      expect(kb_stream_synchronize(stream.handle) == KB_ERROR_STATE, "a wait was recorded");
      check(kb_copy(stream.handle, &result.view, &misaligned, 4));
      run(library::sum, result.view, stream.handle, sum);
    });
  }();
  for (kb_stream* stream : {static_cast<kb_stream*>(nullptr), other.handle})
    check(kb_graph_run(recorded.get(), stream));
  recorded.reset();

  Numbers found(kSmall);
  std::uint64_t found_sum = 0;
  const kb_view on_host{&found_sum, nullptr, nullptr, 1, {1}, {8}};
  copy(view_of(found), result.view);
  check(kb_copy(nullptr, &on_host, &sum, 8));
  check(kb_buffer_access(synced.view.buffer, KB_SYNCED_READ));
  expect(data == numbers(kSmall, 2) && found == numbers(kSmall, 3), "wrong elements");
  expect(found_sum == std::accumulate(found.begin(), found.end(), std::uint64_t{0}), "a wrong sum");
}

inline void expect_cancelled(kb_status status) {
  if (status != KB_ERROR_CANCELLED) check(status);
  expect(status == KB_ERROR_CANCELLED, "a cancelled stream went on");
}

// The driver finishes nothing unasked, so the third call is held back, and may or may not be dropped.
inline void cancellation() {
  const Buffer buffer(kSmall);
  Numbers data = numbers(kSmall);
  copy(buffer.view, view_of(data));
  const Stream stream(/*is_cancellable=*/true);
  for (int call = 0; call < 3; ++call) run(library::step, buffer.view, stream.handle);
  check(kb_stream_cancel(stream.handle));
  expect_cancelled(kb_stream_synchronize(stream.handle));
  expect_cancelled(kb_fill(stream.handle, &buffer.view, data.data(), 4));
  run(library::step, buffer.view);
  copy(view_of(data), buffer.view);
  expect(data == numbers(kSmall, 3) || data == numbers(kSmall, 4), "wrong elements");
}

inline void held_back_calls() {
  const Buffer buffer(kSmall);
  Numbers data = numbers(kSmall);
  copy(buffer.view, view_of(data));
  const Stream stream(/*is_cancellable=*/true);
  for (int call = 0; call < 3; ++call) run(library::step, buffer.view, stream.handle);
  copy(view_of(data), buffer.view);
  expect(data == numbers(kSmall, 3), "wrong elements");
}

// The driver's clock counts a stream's steps as milliseconds.
inline void marks() {
  const Stream stream;
  const Buffer buffer(kSmall);
  const auto mark = [&] {
    kb_mark* made = nullptr;
    check(kb_stream_mark(stream.handle, &made));
    return std::unique_ptr<kb_mark, void (*)(kb_mark*)>(made, kb_mark_release);
  };
  run(library::step, buffer.view, stream.handle);
  const auto start = mark();
  for (int call = 0; call < 2; ++call) run(library::step, buffer.view, stream.handle);
  double seconds = 0;
  check(kb_mark_since(mark().get(), start.get(), &seconds));
  check(kb_stream_synchronize(stream.handle));
  expect(seconds == 0.002, "a wrong time");
}

struct Scenario {
  const char* name;
  void (*run)();
};

constexpr Scenario kAll[] = {{"a small call", call_on_array<library::step, kSmall>},
                             {"a pipelined call", call_on_array<library::step, kLarge>},
                             {"a call on a whole array", call_on_array<library::step_whole, kLarge>},
                             {"a small sum", sum_of_array<kSmall>},
                             {"a pipelined sum", sum_of_array<kLarge>},
                             {"allocating and filling", allocate_and_fill},
                             {"two streams", two_streams},
                             {"repeated calls", repeated_calls},
                             {"async copies and waits", async_copies},
                             {"scans", scans},
                             {"a pinned buffer", pinned_buffer},
                             {"a synced array", synced_array},
                             {"a debug build's call", debug_call},
                             {"constants", constants},
                             {"a graph", graph},
                             {"cancellation", cancellation},
                             {"calls that are held back", held_back_calls},
                             {"marks", marks},
                             {"a texture of rank 1", texture<1>},
                             {"a texture of rank 2", texture<2>}};

}  // namespace scenarios
