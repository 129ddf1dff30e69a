#include "driver/progress.h"

#include <fmt/format.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <memory>

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

namespace kbt {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

// When the first line comes, counted from the start of the run, and how long each later one takes.
struct Pace {
  seconds first;
  seconds later;
};
constexpr Pace kOnTerminal{seconds(2), seconds(1)};
constexpr Pace kInLog{seconds(5), seconds(10)};

const Clock::time_point kStartOfRun = Clock::now();

// Null unless a person is watching this job on a terminal that can rewrite a line.
// MSBuild's terminal logger hides a program's output, and shows only the target's name and a clock. It sets
// _MSBUILDTLENABLED, and leaves the cursor on an empty line below its own, which the tool can use.
std::unique_ptr<llvm::raw_fd_ostream> open_terminal() {
#ifndef _WIN32
  using llvm::sys::Process;
  if (Process::GetEnv("TERM").value_or("dumb") == "dumb") return nullptr;
  if (!Process::StandardErrIsDisplayed() && Process::GetEnv("_MSBUILDTLENABLED") != "1") return nullptr;
  const int terminal = open("/dev/tty", O_WRONLY | O_CLOEXEC);
  if (terminal < 0) return nullptr;
  auto stream = std::make_unique<llvm::raw_fd_ostream>(terminal, /*shouldClose=*/true, /*unbuffered=*/true);
  // A job in the background has a terminal that is now someone else's. So has a node of MSBuild from an earlier build.
  if (tcgetpgrp(terminal) == getpgrp()) return stream;
#endif
  return nullptr;
}

// The line is cut and not wrapped, and the cursor returns to its start. So other output needs no knowledge of it.
void rewrite_line(llvm::raw_fd_ostream& terminal, const std::string& line) {
  terminal << "\r\x1b[K\x1b[?7l" + line + "\x1b[?7h\r";
  terminal.clear_error();  // LLVM would end the process for a terminal that has closed.
}

}  // namespace

Progress::Progress(std::function<std::string()> describe) : describe_(std::move(describe)) {
  const std::optional<std::string> setting = llvm::sys::Process::GetEnv("KERNELBIND_PROGRESS");
  shows_steps_ = setting == "steps";
  if (!shows_steps_ && setting != "off") thread_ = std::thread([this] { show_until_finished(); });
  step();
}

Progress::~Progress() {
  {
    const std::lock_guard guard(mutex_);
    is_finished_ = true;
  }
  finished_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Progress::step() {
  const std::lock_guard guard(mutex_);
  if (shows_steps_) llvm::errs() << "kernelbind: " + describe_() + "\n";
}

void Progress::show_until_finished() {
  const std::unique_ptr<llvm::raw_fd_ostream> terminal = open_terminal();
  const Pace pace = terminal ? kOnTerminal : kInLog;
  bool has_shown = false;
  std::unique_lock lock(mutex_);
  for (auto next = kStartOfRun + pace.first; !finished_.wait_until(lock, next, [&] { return is_finished_; });
       next = Clock::now() + pace.later) {
    const auto elapsed = std::chrono::duration_cast<seconds>(Clock::now() - kStartOfRun);
    const std::string line = fmt::format("kernelbind: {} ({} s)", describe_(), elapsed.count());
    terminal ? rewrite_line(*terminal, line) : void(llvm::errs() << line + "\n");
    has_shown = true;
  }
  if (terminal && has_shown) rewrite_line(*terminal, "");
}

}  // namespace kbt
