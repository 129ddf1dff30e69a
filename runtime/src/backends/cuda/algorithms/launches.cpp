#include "backends/cuda/algorithms/launches.h"

#include <algorithm>

#include "backends/cuda/algorithms/kernels.h"
#include "backends/cuda/algorithms/parameters.h"
#include "backends/cuda/transfer.h"

namespace kbrt::cuda::algorithms {
namespace {

constexpr int kThreadsAMultiprocessor = 2048;

// The ends of the kernels' names.
std::string suffix_of(NumberType type) {
  constexpr const char* kSuffixes[] = {"u8", "i32", "u32", "i64", "u64", "f32", "f64"};
  return kSuffixes[static_cast<int>(type)];
}
std::string suffix_of_bits(std::int64_t bytes) { return bytes == 1 ? "u8" : bytes == 4 ? "u32" : "u64"; }
std::string sort_source(const Row& keys) { return keys.element_size() == 4 ? "sort32" : "sort64"; }

// The widest words in which elements can go from one row to another.
Words words_between(const Region& from, const Region& to) {
  const auto fits = [&](int bytes) {
    return from.element_size() % bytes == 0 && from.is_aligned(bytes) && to.is_aligned(bytes);
  };
  const int bytes = fits(16) ? 16 : fits(4) ? 4 : 1;
  return {from.element_size() / bytes, bytes};
}

}  // namespace

void Launcher::clear(void* memory, std::int64_t bytes) {
  gpu_.check(driver().cuMemsetD8Async(memory, 0, static_cast<std::size_t>(bytes), queue_), "zeroing memory");
}

template <class T>
T* Launcher::allocate_zeros(std::int64_t count) {
  const std::int64_t bytes = count * static_cast<std::int64_t>(sizeof(T));
  char* memory = allocate(bytes);
  clear(memory, bytes);
  return reinterpret_cast<T*>(memory);
}

// `blocks` always fits a grid, because no GPU has the memory for that many tiles.
template <class Parameters>
void Launcher::launch(const std::string& kernel, std::int64_t blocks, int threads, Parameters parameters) {
  void* arguments[] = {&parameters};
  gpu_.check(driver().cuLaunchKernel(find_kernel(gpu_, kernel), static_cast<unsigned>(blocks), 1, 1, threads, 1, 1, 0,
                                     queue_, arguments, nullptr),
             "launching a whole-array operation");
}

std::int64_t Launcher::blocks_to_read(std::int64_t bytes, int threads) const {
  const std::int64_t resident = std::int64_t{gpu_.multiprocessors()} * (kThreadsAMultiprocessor / threads);
  return std::max(std::min(divide_up(bytes, std::int64_t{threads} * 64), resident), divide_up(bytes, INT32_MAX));
}

// Owns the scratch memory for a sort of keys, with values of `value_size` 0, 4 or 8.
class Launcher::Sorter {
 public:
  Sorter(Launcher& launcher, const Row& keys, std::int64_t value_size)
      : launcher_(launcher),
        keys_(keys),
        value_size_(value_size),
        tiles_(divide_up(keys.count(), std::int64_t{kSortThreads} * sort_items(keys.element_size(), value_size))),
        spare_keys_(launcher.allocate(keys.region.bytes())),
        spare_values_(value_size > 0 ? launcher.allocate(keys.count() * value_size) : nullptr),
        starts_(launcher.allocate_zeros<std::uint64_t>((passes() + tiles_) * kDigits)) {}

  // The count of passes is even, so the last one writes to the caller's rows.
  void sort(KeyOrder order, char* values) const {
    const std::string source = sort_source(keys_);
    const std::string kernel = source + (value_size_ == 0 ? "_keys" : "_with_" + suffix_of_bits(value_size_));
    SortParameters p{keys_.region.data,
                     spare_keys_,
                     values,
                     spare_values_,
                     keys_.count(),
                     order,
                     starts_,
                     starts_ + passes() * kDigits,
                     0};
    launcher_.launch(source + "_starts", launcher_.blocks_to_read(keys_.region.bytes(), kCountThreads), kCountThreads,
                     p);
    for (; p.pass < passes(); ++p.pass) {
      launcher_.launch(kernel, tiles_, kSortThreads, p);
      std::swap(p.keys, p.sorted_keys);
      std::swap(p.values, p.sorted_values);
    }
  }

 private:
  std::int64_t passes() const { return keys_.element_size(); }

  Launcher& launcher_;
  const Row& keys_;
  std::int64_t value_size_;
  std::int64_t tiles_;
  char* spare_keys_;
  char* spare_values_;
  std::uint64_t* starts_;  // The tiles' states follow them.
};

void Launcher::perform(const Sort& sort, const Rows& rows) {
  const Row& keys = rows[Sort::keys];
  const Row& values = rows[Sort::values];
  if (values.count() == 0 || is_carried(values.element_size()))
    return Sorter(*this, keys, values.element_size()).sort(sort.order, values.region.data);

  const int size = position_size(keys.count());
  const Sorter sorter(*this, keys, size);
  char* positions = allocate(keys.count() * size);
  Region old = values.region;
  old.data = allocate(old.bytes());
  const PermuteParameters p{positions, old.data, values.region.data, keys.count(), words_between(old, values.region),
                            size};
  copy_on_device(gpu_, queue_, old, values.region);
  launch("permute_number", blocks_to_read(keys.count() * size, kPlainThreads), kPlainThreads, p);
  sorter.sort(sort.order, positions);
  launch("permute_gather", blocks_to_read(old.bytes(), kPlainThreads), kPlainThreads, p);
}

// Integers wrap, so signed ones are added as unsigned.
void Launcher::perform(const Scan& scan, const Rows& rows) {
  const Row& from = rows[Scan::from];
  const bool is_float = scan.type == NumberType::f32 || scan.type == NumberType::f64;
  const std::int64_t tiles = divide_up(from.region.bytes(), std::int64_t{kScanThreads} * kScanBytesAThread);
  launch("scan_" + (is_float ? suffix_of(scan.type) : suffix_of_bits(from.element_size())), tiles, kScanThreads,
         ScanParameters{from.region.data, rows[Scan::to].region.data, from.count(), allocate_zeros<TileState>(tiles),
                        scan.is_inclusive});
}

void Launcher::perform(const Compact& /*compact*/, const Rows& rows) {
  const auto& [from, keep, to, count] = rows;
  if (from.count() == 0) return clear(count.region.data, count.region.bytes());
  const std::int64_t size = from.element_size();
  const std::int64_t tiles = divide_up(from.count(), std::int64_t{kCompactThreads} * compact_items(size));
  launch("compact_" + (is_carried(size) ? suffix_of_bits(size) : "words"), tiles, kCompactThreads,
         CompactParameters{from.region.data, keep.region.data, to.region.data, count.as<std::int64_t>(), from.count(),
                           allocate_zeros<TileState>(tiles), words_between(from.region, to.region),
                           static_cast<std::int32_t>(keep.element_size())});
}

void Launcher::perform(const Histogram& histogram, const Rows& rows) {
  const Row& values = rows[Histogram::values];
  const Row& bins = rows[Histogram::bins];
  clear(bins.region.data, bins.region.bytes());
  if (values.count() == 0) return;
  launch(histogram.has_range ? "histogram_range_" + suffix_of(histogram.type)
                             : "histogram_" + suffix_of_bits(values.element_size()),
         blocks_to_read(values.region.bytes(), kHistogramThreads), kHistogramThreads,
         HistogramParameters{values.region.data, bins.region.data, values.count(), histogram.binning,
                             static_cast<std::int32_t>(bins.element_size())});
}

void Launcher::perform(const TopK& top_k, const Rows& rows) {
  const Row& keys = rows[TopK::keys];
  const Row& best = rows[TopK::best];
  const Row& positions = rows[TopK::positions];
  const Sorter sorter(*this, best, positions.element_size());
  const std::int64_t blocks = blocks_to_read(keys.region.bytes(), kPlainThreads);
  const std::int64_t warps = blocks * (kPlainThreads / kWarp);
  TopKParameters p{.keys = keys.region.data,
                   .best = best.region.data,
                   .positions = positions.region.data,
                   .count = keys.count(),
                   .wanted = best.count(),
                   .stretch = round_up(divide_up(keys.count(), warps), kWarp),
                   .order = top_k.order,
                   .threshold = allocate_zeros<Threshold>(1),
                   .tallies = reinterpret_cast<Tally*>(allocate(warps * static_cast<std::int64_t>(sizeof(Tally)))),
                   .shift = static_cast<std::int32_t>(8 * keys.element_size() - 8),
                   .position_bytes = static_cast<std::int32_t>(positions.element_size())};
  const std::string suffix = suffix_of_bits(keys.element_size());
  for (; p.shift >= 0; p.shift -= 8) {
    launch("top_k_count_" + suffix, blocks, kPlainThreads, p);
    launch("top_k_choose", 1, kWarp, p);
  }
  launch("top_k_tally_" + suffix, blocks, kPlainThreads, p);
  launch("top_k_collect_" + suffix, blocks, kPlainThreads, p);
  sorter.sort(top_k.order, positions.region.data);
}

void load_kernels(Gpu& gpu, const Operation& operation) {
  constexpr const char* kSources[] = {"permute", "scan", "compact", "histogram", "top_k"};  // By the kind.
  const bool is_sort = std::holds_alternative<Sort>(operation.kind);
  const Row& values = operation.rows[Sort::values];
  if (is_sort || std::holds_alternative<TopK>(operation.kind)) load_module(gpu, sort_source(operation.rows[0]));
  if (!is_sort || (values.count() > 0 && !is_carried(values.element_size())))
    load_module(gpu, kSources[operation.kind.index()]);
}

}  // namespace kbrt::cuda::algorithms
