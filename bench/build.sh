#!/usr/bin/env bash
# Builds the benchmarks into build/bench/app, which then runs wherever there is a .NET runtime.
# Needs the toolchain and the built tool. BENCH_CUDA_ARCHITECTURE names the GPU's compute capability.
# BENCH_COMPILER=system builds the kernels with g++ and nvcc, to compare with the built-in compiler.
# With --managed it compiles only the C#, as a check.
# With --alone it builds only what the app's --alone needs, into build/bench/alone; with TEST_PLATFORM=win-x64, for
# Windows and into build/bench-win-x64/alone.
set -euo pipefail
bench=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=scripts/platform.sh
source "$bench/../scripts/platform.sh"
out=$(dirname "$bench")/build/bench$folder_suffix
app=$out/app
[[ ${1:-} != --alone ]] || app=$out/alone
specs=$out/gcc.specs
architecture=${BENCH_CUDA_ARCHITECTURE:-90}
compiler=(--compiler "${BENCH_COMPILER:-built-in}")
[[ ${BENCH_COMPILER:-} != system ]] || compiler+=(--cuda-architectures "$architecture")
# The kernels in C# are compiled in any case, so where they will not run, that is done the quickest way.
csharp=(-p:KernelCompiler="${compiler[1]}")
[[ -z ${1:-} ]] || csharp=(-p:KernelDebug=true -p:KernelCuda=off)

# bind COMMAND [OPTIONS...]
bind() {
  local common=(--namespace KernelBind.Bench -o "$out/kernels" "${target[@]}" "${@:2}")
  local kernels=("$bench"/{kernels,pictures}.cpp) checks=()
  [[ $1 != build ]] || checks=(--checks on)
  kernelbind "$1" "${kernels[@]}" "$bench"/{vectors,../examples/k-means/k_means}.cpp --name bench_kernels "${common[@]}"
  kernelbind "$1" "${kernels[@]}" --name bench_checked --class Checked "${common[@]}" -o "$out/kernels/checked" \
    "${checks[@]}"
  kernelbind "$1" "$bench"/{bound,blocks}.cu "$bench/../examples/prefix-sum/prefix_sum.cu" --name bench_bound \
    --class Bound --bind-all "${common[@]}"
  kernelbind "$1" "$bench/../examples/conjugate-gradients/solver.cpp" --name bench_solver --class Solver "${common[@]}"
}

build_kernels() {
  bind build "${compiler[@]}"
  copy_libraries "$app" "$out"/kernels/{bench_kernels,bench_bound,bench_solver,checked/bench_checked,kernelbind_runtime}
}

# build_library NAME SOURCE [OPTIONS...]
build_library() {
  kernelbind build "$bench/$2" --name "$1" -o "$out/$1" "${compiler[@]}" "${@:3}"
  cp "$out/$1/lib$1.so" "$app"
}

# build_cuda NAME SOURCES...
build_cuda() {
  nvcc -ccbin "$CXX" -std=c++20 -O3 -arch="sm_$architecture" --expt-relaxed-constexpr -Werror all-warnings \
    -shared -cudart static -Xcompiler -fPIC,-fvisibility=hidden,-static-libstdc++,-static-libgcc \
    -Xcompiler "-specs=$specs" -Xlinker --exclude-libs,ALL "${@:2}" -o "$app/lib$1.so"
}

# The app compiles the source for the processor that it finds. The library is for hosts with no compiler.
build_openmp() {
  local baseline=()
  [[ $(uname -m) == x86_64 ]] && baseline=(-march=x86-64-v3)
  mkdir -p "$app/openmp"
  cp "$bench"/native/{openmp.cpp,openmp.flags,bodies.h} "$app/openmp"
  "$CXX" "@$bench/native/openmp.flags" "${baseline[@]}" -Wall -Wextra -Werror -static-libstdc++ -static-libgcc \
    "-specs=$specs" "-Wl,-rpath,\$ORIGIN/openmp" "$bench/native/openmp.cpp" -o "$app/libbench_openmp.so"
  cp "$("$CXX" -print-file-name=libgomp.so.1)" "$app/openmp"
}

# ISPC's code chooses its instruction set when it runs. PoCL stays where it was installed.
build_peers() {
  local peers=$out/../../.deps/peers
  local common=(-std=c++20 -O2 -shared -fPIC -Wall -Wextra -Werror -static-libstdc++ -static-libgcc "-specs=$specs")
  [[ -x $peers/bin/ispc ]] || return 0
  peers=$(realpath "$peers")
  mkdir -p "$out/ispc"
  "$peers/bin/ispc" -O3 --pic --wno-perf --target=avx2-i32x8,avx512skx-i32x16 "$bench/native/kernels.ispc" \
    -o "$out/ispc/kernels.o" -h "$out/ispc/kernels.ispc.h"
  "$CXX" "${common[@]}" -fopenmp -I "$out/ispc" "-Wl,-rpath,\$ORIGIN/openmp" "$bench/native/ispc.cpp" "$out"/ispc/*.o \
    -o "$app/libbench_ispc.so"
  "$CXX" "${common[@]}" -idirafter "$peers/include" "$bench/native/pocl.cpp" "$peers/lib/libOpenCL.so" \
    "-Wl,-rpath,$peers/lib" -o "$app/libbench_pocl.so"
  cp "$bench/native/blocks.cl" "$app"
}

build_app() {
  flock 9
  local project=$bench/app/KernelBind.Bench.csproj ilgpu=true
  if [[ $app == */alone ]]; then
    ilgpu=false
  elif ! dotnet restore "$project" -p:WithIlgpu=true --disable-build-servers >"$out/restore.log"; then
    echo "note: building without ILGPU, which NuGet did not supply; see $out/restore.log" >&2
    ilgpu=false
  fi
  dotnet build "$project" -c Release -o "$app" -p:WithIlgpu=$ilgpu --disable-build-servers --verbosity quiet \
    -p:KernelsFolder="$out/kernels" "${csharp[@]}"
} 9>"$out/../dotnet.lock"

rm -rf "$app"
mkdir -p "$app"
# GCC's built-in link rules, without the RPATH into the toolchain that conda adds to them.
"$CXX" -dumpspecs >"$specs"
if [[ ${1:-} == --managed ]]; then
  bind generate
elif [[ ${1:-} == --alone ]]; then
  compiler+=(--cuda off)
  build_kernels
else
  build_kernels
  build_library bench_wrapper wrapper.cu
  build_library bench_amp amp.cpp
  build_library bench_amp_unchecked amp.cpp -D KB_AMP_UNCHECKED
  build_cuda bench_cuda "$bench"/{native/cuda,wrapper}.cu
  build_cuda bench_cub "$bench/native/cub.cu"
  build_openmp
  build_peers
fi
build_app
