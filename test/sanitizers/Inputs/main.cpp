// Threads call crowd.cu on host memory, on their own streams, and on one buffer that they share.
#include <cstdio>
#include <cstdlib>
#include <future>
#include <source_location>
#include <thread>
#include <vector>

#include "crowd.g.h"

namespace {

constexpr int kThreads = 8, kRounds = 40;
constexpr int64_t kSharedLength = 100'000;

void expect(bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::printf("line %u fails; the last error: %s\n", where.line(), kb_last_error());
  std::exit(1);
}

kb_view allocate(int64_t length) {
  kb_view view{nullptr, kb_device_at(0), nullptr, 1, {length}, {sizeof(int)}};
  expect(kb_buffer_create(view.device, length * view.strides[0], &view.buffer, &view.data) == KB_OK);
  return view;
}

void download(kb_stream* stream, const kb_view& from, std::vector<int>& to) {
  const kb_view host{to.data(), nullptr, nullptr, 1, {std::ssize(to)}, {sizeof(int)}};
  using Promise = std::promise<kb_status>;
  auto* done = new Promise;
  std::future<kb_status> status = done->get_future();
  const auto finish = [](void* promise, kb_status result) {
    std::unique_ptr<Promise>(static_cast<Promise*>(promise))->set_value(result);
  };
  expect(kb_copy_async(stream, &host, &from, sizeof(int), finish, done, nullptr) == KB_OK && status.get() == KB_OK);
}

// The failure must reach this thread once, whatever the others set or wait for.
void fail_beside_setters(int round, kb_stream* stream, const kb_view& own) {
  const kb_launch_config config{{1, 1, 1}, {2, 1, 1}, 0};
  expect(crowd_set_level(round) == KB_OK && crowd_read_level_on(stream, &own) == KB_OK);
  expect(crowd_diverge_on(stream, &config, &own) == KB_OK);
  expect((round % 2 == 0 ? kb_stream_synchronize(stream) : kb_buffer_synchronize(own.buffer)) == KB_ERROR_DEVICE);
  expect(kb_stream_synchronize(stream) == KB_OK && kb_device_synchronize(own.device) == KB_OK);
}

void one_round(int round, const kb_view& shared) {
  const int64_t length = 1 + (round * 7919 % 50'000);
  kb_stream* stream = nullptr;
  expect(kb_stream_create(shared.device, &stream) == KB_OK);
  const kb_view own = allocate(length);
  expect(crowd_add_on(stream, &own, round) == KB_OK && crowd_add_on(stream, &shared, 1) == KB_OK);
  std::vector<int> values(length);
  download(stream, own, values);
  fail_beside_setters(round, stream, own);
  expect(crowd_add_on(stream, &own, 1) == KB_OK);
  kb_buffer_release(own.buffer);
  kb_stream_release(stream);

  int64_t sum = 0;
  expect(crowd_add(values.data(), length, 1) == KB_OK && crowd_total(values.data(), length, &sum) == KB_OK);
  expect(sum == length * (round + 1));
  const int64_t few = 1 + (length % 2000);
  int block_sum = 0;
  values.resize(few, round + 1);
  expect(crowd_total_by_blocks(values.data(), few, &block_sum) == KB_OK && block_sum == few * (round + 1));
}

}  // namespace

int main() {
  const kb_view shared = allocate(kSharedLength);
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < kRounds; ++round) one_round(round, shared);
    });
  }
  threads.clear();
  std::vector<int> values(kSharedLength);
  download(nullptr, shared, values);
  expect(values == std::vector<int>(kSharedLength, kThreads * kRounds));
  kb_buffer_release(shared.buffer);
}
