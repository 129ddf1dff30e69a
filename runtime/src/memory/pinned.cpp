#include "memory/pinned.h"

#include <atomic>
#include <map>

namespace kbrt {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<const char*, std::shared_ptr<Buffer>, std::greater<>> by_address;
};

Registry& registry() {
  static auto& instance = *new Registry;
  return instance;
}

std::atomic<std::size_t> count = 0;  // Most programs have none, and take no lock.

}  // namespace

void add_pinned(const std::shared_ptr<Buffer>& buffer) {
  const std::lock_guard lock(registry().mutex);
  registry().by_address[buffer->data] = buffer;
  count = registry().by_address.size();
}

void remove_pinned(const Buffer& buffer) {
  const std::lock_guard lock(registry().mutex);
  registry().by_address.erase(buffer.data);
  count = registry().by_address.size();
}

std::shared_ptr<Buffer> find_pinned(const Region& region) {
  if (count == 0 || region.empty()) return nullptr;
  const std::lock_guard lock(registry().mutex);
  const auto below = registry().by_address.lower_bound(region.data);
  if (below == registry().by_address.end()) return nullptr;
  return region.lies_in(below->second->data, below->second->bytes) ? below->second : nullptr;
}

}  // namespace kbrt
