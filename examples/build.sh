#!/usr/bin/env bash
# Builds the examples into build/examples, a folder each. Needs the toolchain and the built tool.
set -euo pipefail
examples=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(dirname "$examples")/build
out=$build/examples

# C#: the <Kernel> item in each project does everything.
flock --close "$build/dotnet.lock" dotnet build "$examples/Examples.slnx" -c Release --verbosity quiet
cuda=auto
if ! nvcc -ccbin "${CXX:-c++}" -x cu -E -o /dev/null -include cufft.h /dev/null 2>/dev/null; then
  echo "note: FftConvolution is built without CUDA, as there is no cuFFT; KERNELBIND_CUFFT=1 makes ./dev add it" >&2
  cuda=off
fi
# cuFFT needs nvcc. PTX alone builds several times faster than its default list, and runs on whichever GPU there is.
flock --close "$build/dotnet.lock" dotnet build "$examples/fft-convolution" -c Release --verbosity quiet \
  -p:KernelCuda=$cuda -p:KernelCudaArchitectures=75-virtual
rm -rf "$out/csharp"
mkdir -p "$out/csharp"
for project in Square VectorAdd Power DescendingFill MatrixMultiply TiledMatmul SharedVectorAdd PrefixSum PowerDll \
  FftConvolution TextureHello ImagePipeline MonteCarlo NBody ConjugateGradients Amp; do
  cp -R "$build/dotnet/bin/$project/release" "$out/csharp/$project"
done

# C and C++: link KERNELS.cpp PROGRAM COMPILER...
link() {
  local name folder
  name=$(basename "$1" .cpp)
  folder=$out/native/$name
  kernelbind build "$1" -o "$folder"
  "${@:3}" -Wall -Wextra -pedantic "$2" -o "$folder/main" -I "$folder" -I "$examples/../runtime/include" \
    -L "$folder" "-l$name" -lkernelbind_runtime "-Wl,-rpath,\$ORIGIN"
}
link "$examples/vector-add/vector_add.cpp" "$examples/vector-add/main.c" "${CC:-cc}" -std=c99
link "$examples/power/power.cpp" "$examples/power/main.cpp" "${CXX:-c++}" -std=c++20
