// The state behind the stand-in driver's functions.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "fake_driver.h"

namespace fake {

inline void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "the driver was misused: %s\n", what);
  std::abort();
}

using Graph = std::vector<std::function<void()>>;

class Queue {
 public:
  void add(std::function<void()> run, bool on_host = false) {
    if (captured) return captured->push_back(std::move(run));
    steps_.push_back({std::move(run), on_host});
  }
  long end() const {
    require(!captured, "a stream that is being captured is waited for, asked after or marked");
    return done_ + static_cast<long>(steps_.size());
  }
  bool has_reached(long position) const { return done_ >= position; }
  bool is_empty() const { return steps_.empty(); }
  void send() { sent_ = end(); }
  bool has_batch() const { return !captured && std::max(sent_, done_) < end(); }

  void run_to(long position) {
    while (done_ < position) {
      const Step step = std::move(steps_.front());
      steps_.pop_front();
      ++done_;
      step.run();
    }
  }

  bool has_work_on_host() const {
    for (const Step& step : steps_) {
      if (step.on_host) return true;
    }
    return false;
  }

  std::optional<Graph> captured;

 private:
  struct Step {
    std::function<void()> run;
    bool on_host;
  };

  std::deque<Step> steps_;
  long done_ = 0;
  long sent_ = 0;
};

struct Event {
  std::shared_ptr<Queue> queue;
  long position = 0;

  bool is_done() const { return !queue || queue->has_reached(position); }
  void wait() const {
    if (queue) queue->run_to(position);
  }
};

struct Module {
  std::string text;
  int gpu = 0;
  std::map<std::string, void*> variables;
};

class Device {
 public:
  // Memory is not zeroed.
  void* create(const char* kind, std::size_t bytes = 1) {
    void* memory = std::aligned_alloc(256, (bytes + 255) / 256 * 256);
    std::fill_n(static_cast<char*>(memory), bytes, '\xAB');
    objects_[static_cast<char*>(memory)] = {kind, bytes};
    return memory;
  }

  void destroy(const char* kind, void* handle) {
    check(kind, handle);
    objects_.erase(static_cast<char*>(handle));
    std::free(handle);
  }

  void check(const char* kind, void* handle) const {
    const auto found = objects_.find(static_cast<char*>(handle));
    require(found != objects_.end() && found->second.kind == kind, kind);
  }

  // The kind of the object that holds these bytes; empty for the caller's memory.
  std::string kind_at(const void* first, std::size_t bytes = 1) const {
    auto found = objects_.upper_bound(static_cast<const char*>(first));
    if (found == objects_.begin()) return {};
    --found;
    const auto offset = static_cast<std::size_t>(static_cast<const char*>(first) - found->first);
    if (offset >= found->second.bytes) return {};
    require(offset + bytes <= found->second.bytes, "an access runs past its allocation");
    return found->second.kind;
  }

  // The work must find the memory as it is now.
  void queue_work(void* queue, std::initializer_list<const void*> addresses, std::size_t bytes,
                  const std::function<void()>& run) {
    std::map<const void*, std::string> kinds;
    bool on_host = false;
    for (const void* address : addresses) {
      const std::string& kind = kinds[address] = kind_at(address, bytes);
      on_host |= kind.empty() || kind == "pinned";
    }
    const auto checked = [=, this] {
      for (const auto& [address, kind] : kinds) require(kind_at(address) == kind, "memory was freed under queued work");
      run();
    };
    queue_at(queue)->add(checked, on_host);
  }

  // Null is another name of the legacy stream.
  const std::shared_ptr<Queue>& queue_at(void* handle) {
    return queues.at(handle ? handle : reinterpret_cast<void*>(1));
  }

  void finish() {
    for (const auto& [handle, queue] : queues) {
      if (!queue->captured) queue->run_to(queue->end());
    }
  }

  bool is_capturing() const {
    return std::ranges::any_of(queues, [](const auto& queue) { return queue.second->captured.has_value(); });
  }

  bool has_batch() const {
    return std::ranges::any_of(queues, [](const auto& queue) { return queue.second->has_batch(); });
  }

  std::map<std::string, int> census() const {
    std::map<std::string, int> counts;
    for (const auto& [address, object] : objects_) ++counts[object.kind];
    return counts;
  }

  std::mutex mutex;
  std::map<void*, std::shared_ptr<Queue>> queues{{reinterpret_cast<void*>(1), std::make_shared<Queue>()}};
  std::map<void*, Event> events;
  std::map<void*, Graph> graphs;              // And their executable forms.
  std::map<void*, int> allowed_shared_bytes;  // By kernel.
  std::map<void*, Module> modules;
  std::map<std::string, Kernel> kernels;  // By a part of their names.
  std::vector<std::string> offered_texts;
  std::vector<std::string> rejected_words;
  int capability = 90;
  int driver_version = 13000;
  long call_count = 0;
  int gpu_count = 1;
  int context_references = 0;
  bool refuses_odd_pitches = false;
  bool has_pools = true;
  bool refuses_pools = false;
  bool refuses_context_waits = false;
  bool is_wddm = false;
  int waits_beside_batches = 0;
  int most_pinned_blocks = -1;  // No limit.
  int refused_pinned_blocks = 0;
  bool is_lost = false;
  long calls_to_skip = -1;
  int error = 0;
  const char* failed = nullptr;

 private:
  struct Object {
    std::string kind;
    std::size_t bytes;
  };

  std::map<const char*, Object> objects_;
};

}  // namespace fake
