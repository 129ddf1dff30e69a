// Runs a trial in a process of its own, because the runtime starts a GPU only once.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <exception>

#include "fake_driver.h"

namespace trials {

enum Exit { kHandled = 0, kWrong = 1, kNoCallLeft = 3 };

template <class Trial>
int in_child(const Trial& trial) {
  std::fflush(nullptr);
  if (fork() == 0) {
    alarm(60);
    try {
      _exit(trial());
    } catch (const std::exception& wrong) {
      std::fprintf(stderr, "%s, after a fault in %s\n", wrong.what(), fake::disarm() ? fake::disarm() : "no call");
    }
    _exit(kWrong);
  }
  int status = 0;
  wait(&status);
  return WIFEXITED(status) ? WEXITSTATUS(status) : kWrong;
}

// Runs a trial once for each driver call that it makes, with that call failing. Returns the count of wrong outcomes.
template <class Trial>
int sweep(const char* name, const Trial& trial) {
  int wrong = 0;
  long calls = 0;
  for (const int error : {fake::kUnknown, fake::kOutOfMemory, fake::kIllegalAddress}) {
    for (calls = 0; wrong < 10; ++calls) {
      const int outcome = in_child([&] { return trial(calls, error); });
      if (outcome == kNoCallLeft) break;
      if (outcome != kHandled) std::printf("WRONG: %s, with error %d in call %ld\n", name, error, calls);
      wrong += outcome != kHandled;
    }
  }
  std::printf("%s: %ld calls\n", name, calls);
  return wrong + (calls == 0);
}

}  // namespace trials
