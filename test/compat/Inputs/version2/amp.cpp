#include <amp.h>

using namespace concurrency;

extern "C" __declspec(dllexport) void reverse_tiles(int* values, int n) {
  array_view<int, 1> view(n, values);
  array<int, 1> squares(n);
  parallel_for_each(view.extent, [ =, &squares ](index<1> i) restrict(amp) { squares[i] = view[i] * view[i]; });
  parallel_for_each(
      view.extent.tile<2>(), [ =, &squares ](tiled_index<2> t) restrict(amp) {
        tile_static int pair[2];
        pair[t.local[0]] = squares[t.global];
        t.barrier.wait();
        view[t.global] = pair[1 - t.local[0]];
      });
  view.synchronize();
}
