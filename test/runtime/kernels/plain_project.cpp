// Plain C++ that was written with no thought of CUDA, or of the namespace that generated code puts around it.
#include <cstdlib>
#include <utility>

#define API extern "C" __declspec(dllexport)

// The linter reads this file without the headers that the tool adds.
#ifdef __clang_analyzer__
#include <kernelbind/detail/sized_integers.h>
#include <kernelbind/detail/windows_spellings.h>
#endif

// Visual Studio's sized integers.
struct Sized {
  unsigned __int8 tiny;
  __int64 wide;
  unsigned __int16 narrow;
};

API unsigned __int32 low_half(unsigned __int64 value) { return static_cast<unsigned __int32>(value); }
API __int64 add_sized(const Sized* sized) { return sized->tiny + sized->wide + sized->narrow; }

// CUDA has these functions too. Each gives an answer of its own here, so that a call of the wrong one shows.
inline int max(int a, int b) { return (a > b ? a : b) + 100; }
static constexpr float min(float a, float b) { return (a < b ? a : b) + 200; }
float rcbrtf(float x) { return x + 300; }

API int own_functions(int a, int b) {
  return max(a, b) + ::max(b, a) + static_cast<int>(min(1.0F, 2.0F) + rcbrtf(0.0F));
}

// Exports in namespaces.
namespace outer {
API int in_namespace() { return 42; }
namespace inner {
extern "C" {
int calls_so_far = 0;
__declspec(dllexport) int in_linkage_block() { return ++calls_so_far; }
}
}  // namespace inner
}  // namespace outer
extern "C" {
namespace within {
__declspec(dllexport) int in_both() { return 44; }
}  // namespace within
}

// The user's functions must not hide those that a using-directive brings.
struct Amount {
  int value;
  bool operator<(const Amount& other) const { return value < other.value; }
};
struct Other {};
inline bool operator>(Other /*a*/, Other /*b*/) { return false; }
inline long exchange(long /*old*/, long /*value*/) { return -1; }

API int by_local_directive() {
  using namespace std;
  int value = 5;
  return static_cast<int>(exchange(value, 6) * 10 + value + exchange(1L, 2L));
}

using namespace std::rel_ops;
API bool by_operator(int a, int b) { return Amount{a} > Amount{b}; }
