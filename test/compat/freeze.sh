#!/usr/bin/env bash
# freeze.sh [lists] [output]: writes Inputs/version3 again from the build, by default both parts.
# It is for the version that is not released yet. Read the difference before you commit it.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(cd "$here/../../build" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$here/Inputs/version3"

# replace FOLDER NEW
replace() { rm -rf "$1" && cp -r "$2" "$1"; }

freeze_lists() {
  ../lists.sh "$scratch/lists"
  replace lists "$scratch/lists"
}

freeze_output() {
  kernelbind generate rows.cpp types.cpp runtime_api.cu --name frozen3 -o "$scratch/tool" \
    --map-type phasor=System.Numerics.Complex --constant 'PHASE_*' --constant phase_weights
  replace generated "$scratch/tool"

  flock --close "$build/dotnet.lock" dotnet build offload -c Release --verbosity quiet -p:RunsGenerator=true \
    -p:KernelCuda=off -p:CompilerGeneratedFilesOutputPath="$scratch/generator"
  local translated=$scratch/generator/KernelBind.Generator/KernelBind.Generator.KernelGenerator
  cp "$translated"/*.cpp.cs "$scratch/indices.cpp"
  cp "$translated"/*.cu.cs "$scratch/blocks.cu"
  kernelbind generate "$scratch"/{indices.cpp,blocks.cu} --name frozen3_cs --bind-all -o "$scratch/offload"
  cp "$translated/Bindings.g.cs" "$scratch/offload"
  replace offload/generated "$scratch/offload"
}

(($# > 0)) || set -- lists output
for part; do
  case $part in
    lists) freeze_lists ;;
    output) freeze_output ;;
    *)
      echo "usage: freeze.sh [lists] [output]" >&2
      exit 2
      ;;
  esac
done
