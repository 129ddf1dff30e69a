// The user's own `max` replaces CUDA's. What cannot work then is refused with the reason.
// RUN: not %kernelbind generate %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not %kernelbind generate %s -o %t -D TYPE 2>&1 | FileCheck %s --check-prefix=TYPE
#include <algorithm>

inline int max(int a, int b) { return a > b ? a : b; }

// CHECK: own_functions.cpp:[[@LINE+1]]:{{.*}} error: this call fits CUDA's 'max' better than the source's own{{.*}} [KB3002]
extern "C" __declspec(dllexport) float larger(float a, float b) { return max(a, b); }

// A template of the user's, and the standard library's, stay overloads of CUDA's `min`.
template <class T>
T min(T a, T b) {
  return a < b ? a : b;
}
extern "C" __declspec(dllexport) int smaller(int a, short b) { return min(a, a) + min(b, b) + min<int>(a, b); }
extern "C" __declspec(dllexport) int with_std(int a) {
  using std::min;
  return min(a, a);
}

// CHECK: own_functions.cpp:[[@LINE+1]]:{{.*}} error: 'answer' is declared in another namespace than it is defined in
extern "C" int answer();
int twice() { return 2 * answer(); }
namespace library {
extern "C" __declspec(dllexport) int answer() { return 42; }
}  // namespace library

// Portable code declares Visual Studio's types itself.
typedef long long __int64;
__int64 wide;

#ifdef TYPE
// TYPE: own_functions.cpp:[[@LINE+1]]:{{.*}} error: redefinition of 'float3'; every source sees CUDA's names
struct float3 {};
#endif
