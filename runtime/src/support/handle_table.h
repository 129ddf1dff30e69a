// The C API's handles are numbers, not addresses, so a released one is an error and not a crash.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace kbrt {

template <class Handle, class Object>
class HandleTable {
 public:
  static HandleTable& instance() {
    static auto& table = *new HandleTable;
    return table;
  }

  Handle* add(std::shared_ptr<Object> object) {
    const std::lock_guard lock(mutex_);
    ++last_;
    while (last_ == 0 || objects_.contains(last_)) ++last_;  // 32 bits can wrap.
    objects_.emplace(last_, std::move(object));
    return reinterpret_cast<Handle*>(last_);
  }

  // Returns null for a handle that has been removed.
  std::shared_ptr<Object> find(Handle* handle) {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(reinterpret_cast<std::uintptr_t>(handle));
    return found == objects_.end() ? nullptr : found->second;
  }

  // Returns the object, so that it is destroyed outside the lock.
  std::shared_ptr<Object> remove(Handle* handle) {
    const std::lock_guard lock(mutex_);
    auto node = objects_.extract(reinterpret_cast<std::uintptr_t>(handle));
    return node ? std::move(node.mapped()) : nullptr;
  }

 private:
  std::mutex mutex_;
  std::uintptr_t last_ = 0;
  std::unordered_map<std::uintptr_t, std::shared_ptr<Object>> objects_;
};

}  // namespace kbrt
