#!/usr/bin/env bash
# Builds the examples into build/examples, a folder each. Needs the toolchain and the built tool.
# With TEST_PLATFORM=win-x64 they are Windows programs in build/examples-win-x64, but for the one that needs cuFFT.
set -euo pipefail
examples=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(dirname "$examples")/build
# shellcheck source=scripts/platform.sh
source "$examples/../scripts/platform.sh"
out=$build/examples$folder_suffix
projects=(Square VectorAdd Power DescendingFill MatrixMultiply TiledMatmul SharedVectorAdd PrefixSum PowerDll
  TextureHello ImagePipeline MonteCarlo NBody ConjugateGradients Amp LambdaFill EdgeFilter PathTracer KMeans)

# Equalize is not among them, because it needs SkiaSharp from NuGet.
projects+=(SpatialHash Live)

# C#: the <Kernel> item in each project does everything.
build_csharp() { flock --close "$build/dotnet.lock" dotnet build -c Release --verbosity quiet "$@"; }

build_fft() {
  local cuda=auto
  if ! nvcc -ccbin "${CXX:-c++}" -x cu -E -o /dev/null -include cufft.h /dev/null 2>/dev/null; then
    echo "note: FftConvolution is built without CUDA, as there is no cuFFT; KERNELBIND_CUFFT=1 makes ./dev add it" >&2
    cuda=off
  fi
  # cuFFT needs nvcc. PTX alone builds several times faster than its default list, and runs on whichever GPU there is.
  build_csharp "$examples/fft-convolution" -p:KernelCuda=$cuda -p:KernelCudaArchitectures=75-virtual
}

if [[ -z $folder_suffix ]]; then
  build_csharp "$examples/Examples.slnx"
  build_fft
  projects+=(FftConvolution)
  bin=release
  c=("${CC:-cc}")
  cxx=("${CXX:-c++}")
else
  # A solution refuses a runtime identifier. The projects' own launchers would need NuGet.
  for project in "${projects[@]}"; do
    build_csharp "$examples"/*/"$project.csproj" -r win-x64 -p:UseAppHost=false
  done
  bin=release_win-x64
  c=(clang --no-default-config "--config=$build/win-x64.cfg")
  cxx=(clang++ "${c[@]:1}")
fi
rm -rf "$out/csharp"
mkdir -p "$out/csharp"
for project in "${projects[@]}"; do cp -R "$build/dotnet/bin/$project/$bin" "$out/csharp/$project"; done

# C and C++: link KERNELS.cpp PROGRAM COMPILER...
link() {
  local name folder libraries
  name=$(basename "$1" .cpp)
  folder=$out/native/$name
  libraries=(-L "$folder" "-l$name" -lkernelbind_runtime)
  [[ -n $folder_suffix ]] || libraries+=("-Wl,-rpath,\$ORIGIN")
  kernelbind build "$1" -o "$folder" "${target[@]}"
  "${@:3}" -Wall -Wextra -pedantic "$2" -o "$folder/main" -I "$folder" -I "$examples/../runtime/include" \
    "${libraries[@]}"
}
link "$examples/vector-add/vector_add.cpp" "$examples/vector-add/main.c" "${c[@]}" -std=c99
link "$examples/power/power.cpp" "$examples/power/main.cpp" "${cxx[@]}" -std=c++20
