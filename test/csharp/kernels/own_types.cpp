// Types that C# has already, constants, and structs with initialisers. ../build.sh has the options.
#include <kernelbind/kernel.h>

#include <cuComplex.h>

#include <array>
#include <climits>
#include <cstdint>
#include <string_view>

namespace market {
enum class side : std::uint8_t { buy, sell = 5 };
enum venue { VENUE_NONE, VENUE_DARK };

struct trade {
  std::int64_t id;
  double price;
  bool is_open;
  side direction;
  venue where;
  float weights[3];
};
}  // namespace market

template <class T>
struct pair_of {
  T first, second;
};
using complex = pair_of<double>;

// This one is generated, and has fields that are mapped.
struct order {
  char tag = 'x';
  market::trade legs[2] = {{7, 0.5, true, market::side::sell, market::VENUE_DARK, {1, 2, 3}}};
  complex phase = {0, -1};
};

KB_KERNEL void turn(kb::index<1> i, complex by, kb::view<complex> z, kb::view<cuDoubleComplex> w) {
  z[i] = {z[i].first * by.first - z[i].second * by.second, z[i].first * by.second + z[i].second * by.first};
  w[i] = cuCmul(w[i], make_cuDoubleComplex(by.first, by.second));
}

KB_KERNEL void close_trades(kb::index<1> i, kb::view<market::trade> trades, market::side only = market::side::sell) {
  market::trade& each = trades[i];
  if (each.direction == only) each = {each.id + 1, each.price * each.weights[2], false, only, market::VENUE_DARK, {}};
}

KB_KERNEL void second_legs(kb::index<1> i, kb::view<const order> orders, kb::view<market::trade> legs) {
  legs[i] = orders[i].legs[1];
  legs[i].price = orders[i].phase.second;
}

KB_EXPORT complex conjugate(complex z) { return {z.first, -z.second}; }

extern "C" __attribute__((visibility("default"))) complex add_prices(complex start, const market::trade* trades,
                                                                     int count) {
  for (int k = 0; k < count; ++k) start.second += trades[k].price;
  return start;
}

// ---- Default

struct limits_of {
  float low = -0.0f, high = std::numeric_limits<float>::infinity();
};

union either {
  float real = 1.5f;
  int bits;
};

struct settings : limits_of {
  int steps = 6 * 7;
  bool is_on = true;
  market::side direction = market::side::sell;
  float3 gravity = {0, -9.81f, 0};
  std::array<short, 3> taps = {-1, 2};
  double grid[2][2] = {{1e300, 0.1}, {0, 5e-324}};
  limits_of inner[2];
  std::size_t most = SIZE_MAX;
  int unset;
  either number;
};

struct constructed {
  constexpr constructed() : default_(3) {}
  int default_;
};

// None of these has a Default.
inline int next_id() { return 1; }
struct at_run_time {
  int id = next_id();
};
template <class T>
struct never_made {
  T value = T::missing;
};

KB_KERNEL void make_settings(kb::index<1> i, kb::view<settings> out, constructed, at_run_time, never_made<int>) {
  out[i] = settings();
}

// ---- Constants

#define TILE 16
#define TILE_AREA (TILE * TILE)
#define TILE_SCALE (1.0f / TILE)
#define TILE_SIDE market::side::sell
#define TILE_NAME "a \"b\" \\ \n \xe2\x80\xa8 \xf0\x9f\x99\x82"
// A * passes over all of these.
#define TILE_EMPTY
#define TILE_OF(x) ((x) / TILE)
#define TILE_TYPE unsigned
#define TILE_LIST 1, 2
#define TILE_OPEN namespace tile {
#define TILE_OPEN_TOO TILE_OPEN
#define TILE_ID next_id()
#define TILE_LINE __LINE__
#define TILE_TWO 1 2
#define TILE_LAST (-9223372036854775807LL - 1)

namespace tuning {
/// How many <rounds> run.
constexpr unsigned rounds = 3;
constexpr std::size_t small_size = 5, huge_size = SIZE_MAX;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr bool to_string = true;
constexpr char letters[] = "abc";
constexpr std::string_view middle(letters + 1, 1);
constexpr float weights[] = {0.25f, 0.5f, 0.25f};
constexpr int sobel[2][3] = {{-1, 0, 1}, {-2, 0, 2}};
constexpr int2 origin = {-4, 9};
constexpr complex unit = {0, 1};
constexpr limits_of wide = {-2, 2};
enum { lanes = 32 };
enum class quality { draft = -1, best = 9 };
inline int calls = 0;
}  // namespace tuning

struct block {
  static constexpr int rows = 8;

 private:
  [[maybe_unused]] static constexpr int secret = 1;
};
