// What a real driver may do, and a GPU at hand seldom does.
#pragma once

#include "scenarios.h"

namespace quirks {

using namespace scenarios;

inline bool contains(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

inline void library_that_no_gpu_loads() {
  fake::set_gpu_count(3);
  static constexpr kb_cuda_code kNoImage{[](std::int32_t, void**) { return "no kernel image"; }, 0, nullptr};
  static void* slots[3];
  static kb_kernel kernel = library::step;
  kernel.cuda = &kNoImage;
  kernel.state = &slots[0];
  static const kb_library foreign{KB_ABI_VERSION, 0, 0, "foreign", &kernel, &slots[1], &slots[2], 0, nullptr};
  kb_device* chosen = nullptr;
  const char* reason = nullptr;
  check(kb_library_device(&foreign, &chosen, &reason));
  expect(kb_device_kind(chosen) == KB_DEVICE_CPU && contains(reason, "cuda:2"), "not every GPU was tried");
  expect(fake::context_references() == 0 && fake::census().empty(), "a GPU that is not used keeps something");

  call_on_array<library::step, kSmall>();
  expect(kb_device_kind(device()) == KB_DEVICE_CUDA && fake::context_references() == 1, "no GPU, or more than one");
  slots[1] = nullptr;  // The library is probed again, beside one that uses a GPU.
  check(kb_library_device(&foreign, &chosen, &reason));
  expect(fake::context_references() == 1, "the other library's context was released");
  call_on_array<library::step, kSmall>();
}

template <int Error>
void advice() {
  kb_device* gpu = device();
  fake::fail_after(0, Error);
  expect(kb_device_synchronize(gpu) == KB_ERROR_DEVICE_LOST, "the device is not reported as lost");
  expect(contains(kb_last_error(), "watchdog") == (Error == fake::kWatchdog), kb_last_error());
  expect(contains(kb_last_error(), "out-of-range") == (Error == fake::kIllegalAddress), kb_last_error());
}

// Rows of 3 elements, 5 apart, are uploaded, copied, filled and downloaded.
inline void refused_pitch() {
  fake::refuse_odd_pitches();
  const auto rows_of = [](kb_view flat, std::int64_t pitch = 5) {
    return kb_view{flat.data, flat.device, flat.buffer, 2, {4, 3}, {pitch * 4, 4}};
  };
  const Buffer first(20), second(20);
  Numbers source = numbers(12), found(20), dense(12);
  const auto check_second = [&](const auto& expected) {
    copy(view_of(found), second.view);
    for (std::size_t k = 0; k < 20; ++k)
      expect(found[k] == (k % 5 < 3 ? expected(k / 5 * 3 + k % 5) : 0), "wrong rows");
  };
  copy(rows_of(first.view), rows_of(view_of(source), 3));
  copy(rows_of(second.view), rows_of(first.view));
  check_second([&](std::size_t k) { return source[k]; });
  copy(rows_of(view_of(dense), 3), rows_of(second.view));
  expect(dense == source, "wrong rows on the host");
  const std::uint32_t nine = 9;
  const kb_view filled = rows_of(second.view);
  check(kb_fill(nullptr, &filled, &nine, 4));
  check_second([&](std::size_t) { return nine; });
}

inline void launch_limits() {
  const Buffer result(1);
  const auto launch = [&](std::uint32_t threads, std::uint32_t shared_bytes) {
    return read_constant(result.view, nullptr, {{1, 1, 1}, {threads, 1, 1}, shared_bytes});
  };
  check(launch(fake::kMostThreads, fake::kSharedBytesOnRequest));
  check(kb_buffer_synchronize(result.view.buffer));
  expect(
      launch(1, fake::kSharedBytesOnRequest + 1) == KB_ERROR_ARGUMENT && contains(kb_last_error(), "limit of 102400"),
      kb_last_error());
  expect(launch(fake::kMostThreads + 1, 0) == KB_ERROR_ARGUMENT && contains(kb_last_error(), "limit of 512"),
         kb_last_error());
}

// With nothing ahead of it the launch happens inside the call, and still only its stream hears of the failure.
inline void failed_launch() {
  const Stream owner, stranger;
  const Buffer data(1), other(1);
  run(library::step, data.view, owner.handle);
  fake::fail_after(2, fake::kUnknown);  // Entering the context takes two calls.
  run(library::step, data.view, owner.handle);
  expect(fake::disarm() == std::string("cuLaunchKernel"), "another call failed");
  run(library::step, other.view, stranger.handle);
  check(kb_stream_synchronize(stranger.handle));
  expect(kb_stream_synchronize(owner.handle) == KB_ERROR_DEVICE, "the stream did not report its failure");
  check(kb_buffer_synchronize(data.view.buffer));
}

constexpr Scenario kAll[] = {{"a library that no GPU loads", library_that_no_gpu_loads},
                             {"the display's watchdog", advice<fake::kWatchdog>},
                             {"an illegal address", advice<fake::kIllegalAddress>},
                             {"a refused pitch", refused_pitch},
                             {"the limits of a launch", launch_limits},
                             {"a failed launch", failed_launch}};

}  // namespace quirks
