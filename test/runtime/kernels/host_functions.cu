// KB_EXPORT functions.
#include <kernelbind/kernel.h>

#include <cassert>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#define CHECK(call) \
  if ((call) != cudaSuccess) exit(3)

struct Extremes {
  int least, most;
};

__constant__ int bias;
__constant__ int step;

KB_KERNEL void add_bias(kb::index<1> i, kb::view<const int> from, kb::view<int> to, int times) {
  kb::require(times >= 0);
  to[i] = from[i] + times * bias;
}

template <class T>
__global__ void scale_by(T* data, const T* factors, T factor, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) data[i] *= factor;
  if (i < n && factors) data[i] *= factors[i];
}

__global__ void add_step(int* data) { data[threadIdx.x] += step; }

__global__ void touch_shared(int* result, int last) {
  extern __shared__ int words[];
  words[last] = last;
  *result = words[last];
}

int squared(int x) { return x * x; }

/// (2 * (x + bias))^2, by the three kinds of launch.
KB_EXPORT void three_launches(kb::view<const int> x, kb::view<int> result) {
  kb::require(result.size() == x.size());
  kb::discard(result);
  kb::buffer<int> biased(x.size());
  kb::launch<add_bias>(x, biased, 1);
  scale_by<int><<<kb::blocks(x.size(), 128), 128>>>(biased.data(), NULL, 2, static_cast<int>(x.size()));
  kb::parallel_for(result.shape(), [=](kb::index<1> i) { result[i] = squared(biased[i]); });
}

KB_EXPORT void deduced_launch(kb::view<float, 2> image, float factor) {
  const int count = static_cast<int>(image.size());
  scale_by<<<kb::blocks(count, 64), 64>>>(image.data(), static_cast<const float*>(nullptr), factor, count);
  CHECK(cudaGetLastError());
}

KB_EXPORT void number_cells(kb::view<long long, 3> cells) {
  kb::parallel_for(cells.shape(), [=] __device__(auto i) { cells[i] = i[0] * 1000000 + i[1] * 1000 + i[2]; });
}

KB_EXPORT Extremes extremes_of(kb::view<const int> values) {
  std::vector<int> start{values.size() > 0 ? kb::read(values, 0) : 0, values.size() > 0 ? kb::read(values, 0) : 0};
  const kb::buffer<int> extremes(2);
  kb::copy(start.data(), extremes);
  kb::parallel_for(values.size(), [=](std::int64_t i) {
    atomicMin(&extremes[0], values[i]);
    atomicMax(&extremes[1], values[i]);
  });
  kb::copy(extremes, start.data());
  return {start[0], start[1]};
}

KB_EXPORT bool is_cell_set(kb::view<const unsigned char, 2> grid, int row, int column) {
  return kb::read(grid, row, column) != 0;
}

KB_EXPORT void swap_contents(kb::view<int> a, kb::view<int> b) {
  const kb::buffer<int> spare(a.shape());
  kb::copy(a, spare);
  kb::copy(b, a);
  kb::copy(spare, b);
}

const int primes[] = {2, 3, 5};
constexpr int squares[] = {1, 4, 9};

// The tables are on the device, and must keep their values on the host.
KB_EXPORT int read_tables(kb::view<int> data, int k) {
  kb::parallel_for(data.shape(), [=](kb::index<1> i) { data[i] = primes[i] * squares[i]; });
  return primes[k] * squares[k];
}

KB_EXPORT void nested_bad_call(kb::view<int> data) { kb::launch<add_bias>(data, data, -1); }

KB_EXPORT int with_shared(int bytes, int threads) {
  const kb::buffer<int> result(1);
  touch_shared<<<1, threads, bytes>>>(result.data(), bytes / 4 - 1);
  return kb::read(result, 0);
}

static short as_short(std::int64_t length) { return static_cast<short>(length); }

KB_EXPORT int twice_the_length(kb::view<const unsigned char> bytes) { return as_short(2 * bytes.size()); }

KB_EXPORT int fail_with(int how) {
  int evaluated = 0;
  assert(++evaluated + how != 1);
  if (how == 1) throw std::runtime_error("out of \"luck\"");
  if (how == 2) throw how;
  if (how == 3) std::exit(7);
  return evaluated;
}

KB_EXPORT KB_SERIAL void add_constant(kb::view<int> data, int amount) {
  CHECK(cudaMemcpyToSymbol(step, &amount, sizeof amount));
  add_step<<<1, static_cast<unsigned>(data.size())>>>(data.data());
}

KB_EXPORT KB_SERIAL int next_ticket() {
  static int tickets = 0;
  return tickets++;
}

KB_EXPORT void through_cuda_malloc(kb::view<int> data, bool fail) {
  int* copy = nullptr;
  const std::size_t bytes = data.size() * sizeof(int);
  cudaMalloc(&copy, fail ? std::size_t{1} << 50 : bytes);
  if (fail) return;
  cudaMemcpy(copy, data.data(), bytes, cudaMemcpyDeviceToDevice);
  scale_by<int><<<kb::blocks(data.size(), 32), 32>>>(copy, data.data(), 1, data.size());
  cudaMemcpy(data.data(), copy, bytes, cudaMemcpyDeviceToDevice);
  cudaFree(copy);
}

KB_EXPORT void write_then_throw(kb::view<unsigned> data) {
  kb::parallel_for(data.shape(), [=](kb::index<1> i) { data[i] += 1; });
  throw std::runtime_error("too late");
}

// Only the C library's exit and abort end the process.
namespace game {
inline int exit(int room) { return room + 10; }
}  // namespace game
struct Job {
  int abort() const { return 100; }
  int run() const { return abort(); }
};
KB_EXPORT int own_exits() {
  int calls = 0;
  const auto abort = [&] { ++calls; };
  abort();
  using game::exit;
  return calls + exit(0) + Job().run();
}
KB_EXPORT void real_exits(int which) {
  if (which == 0) ::std::abort();
  if (which == 1) _Exit(3);
  std::quick_exit(4);
}

KB_KERNEL void count_digits(kb::index<1> i, kb::view<const int> x, kb::bins<int> counts, kb::arg_maximum<int>& peak) {
  counts.add(x[i] % 10, 1);
  peak.include(x[i]);
}

// Bins, an arg reducer, a slice and a sum, as a host function uses them.
KB_EXPORT std::int64_t peak_of_later_rows(kb::view<const int, 2> m, kb::view<int> counts, kb::view<int> squares) {
  const kb::view<const int, 2> later = m.slice(1, m.extent(0) - 1);
  kb::parallel_for(squares.size(), [=](kb::index<1> i) { squares[i] = kb::dot(later.row(i), later.row(i)); });
  return kb::launch<count_digits>(later.row(0), counts).index;
}
