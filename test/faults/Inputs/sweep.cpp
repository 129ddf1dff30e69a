// Fails each driver call of each scenario in turn, in a process of its own, and checks what follows.
// With --load, many threads run the scenarios with no fault, for the sanitizers.
// With --quirks, the cases of quirks.h and wddm.h run, each in a process of its own.
#include <cstdio>
#include <optional>
#include <string_view>
#include <thread>

#include "quirks.h"
#include "scenarios.h"
#include "trials.h"
#include "wddm.h"

namespace {

using namespace scenarios;
using namespace trials;

std::optional<Failure> attempt(void (*scenario)()) {
  try {
    scenario();
    return std::nullopt;
  } catch (const Failure& failure) {
    return failure;
  }
}

void expect_cause(const std::string& message, int error) {
  const bool is_named = message.find("an injected fault") != std::string::npos ||
                        (error == fake::kOutOfMemory && message.find("out of memory") != std::string::npos);
  expect(is_named, "the cause is missing from: " + message);
}

// The library runs on the CPU then, and says why.
Exit start_up(long skipped, int error) {
  fake::fail_after(skipped, error);
  kb_device* chosen = nullptr;
  const char* reason = nullptr;
  check(kb_library_device(&library::all, &chosen, &reason));
  if (!fake::disarm()) return kNoCallLeft;
  if (std::string_view(fake::disarm()).starts_with("cuDevicePrimaryCtxRelease"))
    return kHandled;  // Nobody can be told.
  expect(kb_device_kind(chosen) == KB_DEVICE_CPU, "the fault was ignored");
  expect(error == fake::kIllegalAddress || (fake::context_references() == 0 && fake::census().empty()),
         "a GPU that is not used keeps something");
  expect_cause(reason, error);
  call_on_array<library::step, kSmall>();
  return kHandled;
}

// A queued call's failure comes at the next wait.
void wait_for_device() { check(kb_device_synchronize(device())); }

Exit fail_in(const Scenario& scenario, long skipped, int error) {
  device();
  fake::fail_after(skipped, error);
  const std::optional<Failure> failure = attempt(scenario.run);
  if (!fake::disarm()) return kNoCallLeft;
  expect(!fake::has_queued_work_on_host_memory(), "a transfer outlives its call");
  if (failure) expect_cause(failure->message, error);

  if (error == fake::kIllegalAddress) {
    const Failure later = attempt(wait_for_device).value_or(Failure{});
    expect(later.status == KB_ERROR_DEVICE_LOST, "the device is not reported as lost");
    expect(!failure || (failure->status == later.status && failure->message == later.message),
           "the first error was not kept");
    return kHandled;
  }
  const std::optional<Failure> again = attempt(scenario.run);
  expect(!again, "the next run failed: " + (again ? again->message : ""));
  // A first run that failed may have left cancelled commands, which hold its buffer until a thread has dropped them.
  attempt(wait_for_device);
  // All that stays is the default stream with its workspace, and one pair of staging slots with theirs.
  // Events are kept for reuse, and a debug build has its fault record in place of workspaces.
  const std::map<std::string, int> kept{{"stream", 3},
                                        {"pinned", 1},
                                        {"memory", 1},
                                        {"pooled", 0},
                                        {"pool", 1},
                                        {"event", 4},
                                        {"module", scenario.run == scans}};
  const int workspaces = std::string_view(scenario.name).ends_with("sum") ? 2 : scenario.run == debug_call ? 1 : 0;
  const std::map<std::string, int> census = fake::census();
  for (const auto& [kind, count] : census) {
    const bool holds_workspaces = kind == (census.contains("pool") ? "pooled" : "memory");
    expect(count <= (kept.contains(kind) ? kept.at(kind) : 0) + (holds_workspaces ? workspaces : 0), "a leak: " + kind);
  }
  return kHandled;
}

// These have the largest chunks, and come back to each slot many times.
void long_transfers() {
  constexpr int kLong = 9'000'001;
  const Buffer buffer(kLong);
  Numbers data = numbers(kLong), found(kLong);
  run(library::step, view_of(data));
  copy(buffer.view, view_of(data));
  copy(view_of(found), buffer.view);
  expect(found == numbers(kLong, 1), "a long transfer is wrong");
}

void load() {
  long_transfers();
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (std::size_t thread = 0; thread < 8; ++thread) {
    threads.emplace_back([thread] {
      for (std::size_t round = 0; round < 60; ++round) kAll[(thread + round) % std::size(kAll)].run();
    });
  }
}

}  // namespace

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): that fails the test.
  const std::string_view option = count > 1 ? arguments[1] : "";
  if (option == "--no-pools") fake::remove_memory_pools();
  if (option == "--load") {
    load();
    return 0;
  }
  if (option == "--quirks") {
    const auto fails = [](const Scenario& quirk) {
      const bool failed = in_child([&] {
                            const std::optional<Failure> failure = attempt(quirk.run);
                            expect(!failure, failure ? failure->message : "");
                            return kHandled;
                          }) != kHandled;
      std::printf("%s: %s\n", quirk.name, failed ? "WRONG" : "ok");
      return failed;
    };
    return std::ranges::count_if(quirks::kAll, fails) + std::ranges::count_if(wddm::kAll, fails) == 0 ? 0 : 1;
  }
  int wrong = sweep("start-up", start_up);
  for (const Scenario& scenario : kAll)
    wrong += sweep(scenario.name, [&](long skipped, int error) { return fail_in(scenario, skipped, error); });
  return wrong == 0 ? 0 : 1;
}
