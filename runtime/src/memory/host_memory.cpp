#include "memory/host_memory.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <limits>

#if defined(__GNUC__) && defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#endif

#include "support/cancellation.h"
#include "support/error.h"
#include "support/team.h"

namespace kbrt {
namespace {

template <class CopyRun>
void each_run(const Region& to, const Region& from, CopyRun copy_run) {
  if (to.empty()) return;
  if (to.is_dense() && from.is_dense()) return copy_run(to.data, from.data, static_cast<std::size_t>(to.bytes()));
  for (std::int64_t plane = 0; plane < to.extents[0]; ++plane) {
    for (std::int64_t row = 0; row < to.extents[1]; ++row) {
      const Extents at{plane, row, 0};
      copy_run(to.data + to.offset(at), from.data + from.offset(at), static_cast<std::size_t>(to.row_bytes()));
    }
  }
}

template <class Body>
void each_tile_in_parallel(const Region& region, Body body) {
  constexpr std::int64_t kTileBytes = 512 << 10;
  const Tiling tiles(region.extents, kTileBytes / region.element_size());
  std::atomic<std::int64_t> next = 0;
  Team::run(tiles.size(), [&](int /*seat*/) {
    for (std::int64_t tile = next++; tile < tiles.size(); tile = next++) {
      stop_if_cancelled();
      body(tiles[tile]);
    }
  });
}

#if defined(__GNUC__) && defined(__x86_64__)
bool has_demotion() {
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid_count(7, 0, &unused, &unused, &features, &unused) != 0 && (features & bit_CLDEMOTE) != 0;
}

[[gnu::target("cldemote")]] void demote(char* first, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += 64) _cldemote(first + at);
}
#else
bool has_demotion() { return false; }
void demote(char* /*first*/, std::size_t /*bytes*/) {}
#endif

}  // namespace

HostBlock allocate_host(std::int64_t bytes) {
  void* block = nullptr;
  if (bytes < std::numeric_limits<std::ptrdiff_t>::max() - kAlignment) {
    block = ::operator new(static_cast<std::size_t>(bytes), std::align_val_t{kAlignment}, std::nothrow);
  }
  if (!block) throw Error(KB_ERROR_OUT_OF_MEMORY, "cpu: out of memory for " + std::to_string(bytes) + " bytes");
  return HostBlock(static_cast<char*>(block));
}

void copy(const Region& to, const Region& from) {
  each_run(to, from, [](char* target, const char* source, std::size_t bytes) { std::memcpy(target, source, bytes); });
}

bool can_hand_to_device() {
  static const bool can = has_demotion();
  return can;
}

void copy_for_device(const Region& to, const Region& from) {
  if (!can_hand_to_device()) return copy(to, from);
  each_run(to, from, [](char* target, const char* source, std::size_t bytes) {
    constexpr std::size_t kStep = 16 << 10;  // Stays in the first-level cache.
    for (std::size_t at = 0; at < bytes; at += kStep) {
      std::memcpy(target + at, source + at, std::min(kStep, bytes - at));
      demote(target + at, std::min(kStep, bytes - at));
    }
  });
}

void copy_in_parallel(const Region& to, const Region& from) {
  each_tile_in_parallel(to, [&](const Box& box) { copy(to.window(box), from.window(box)); });
}

void fill_in_parallel(const Region& to, unsigned char byte) {
  each_tile_in_parallel(to, [&](const Box& box) {
    const Region tile = to.window(box);
    each_run(tile, tile, [&](char* target, const char*, std::size_t bytes) { std::memset(target, byte, bytes); });
  });
}

void fill_in_parallel(const Region& to, std::span<const std::byte> element) {
  if (has_period(element, 1)) return fill_in_parallel(to, static_cast<unsigned char>(element[0]));
  each_tile_in_parallel(to, [&](const Box& box) {
    const Region tile = to.window(box);
    each_run(tile, tile, [&](char* target, const char*, std::size_t bytes) {
      std::memcpy(target, element.data(), element.size());
      for (std::size_t done = element.size(); done < bytes; done *= 2) {
        std::memcpy(target + done, target, std::min(done, bytes - done));
      }
    });
  });
}

bool has_period(std::span<const std::byte> element, std::size_t period) {
  return element.size() % period == 0 &&
         std::ranges::equal(element.subspan(period), element.first(element.size() - period));
}

}  // namespace kbrt
