#!/usr/bin/env bash
# run.sh FOLDER [COMMAND...]: runs the examples that build.sh left in FOLDER, each under COMMAND if there is one.
set -euo pipefail
out=$1
shift
under=("$@")

run_projects() {
  for project; do
    echo "== $project"
    "${under[@]}" dotnet "$out/csharp/$project/$project.dll"
  done
}

run_projects Square VectorAdd Power DescendingFill MatrixMultiply TiledMatmul SharedVectorAdd PrefixSum
run_projects TextureHello ImagePipeline MonteCarlo NBody ConjugateGradients Amp LambdaFill EdgeFilter PathTracer
run_projects KMeans
echo "== Live"
"$@" dotnet "$out/csharp/Live/Live.dll" --once
echo "== vector_add, from C"
"$@" "$out"/native/vector_add/main*
echo "== power, from C++"
"$@" "$out"/native/power/main*
run_projects SpatialHash PowerDll
# This one runs only on a GPU, and is not built for Windows.
[[ -f $out/native/power/main.exe ]] || run_projects FftConvolution
