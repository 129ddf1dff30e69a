#!/usr/bin/env bash
# Builds the plugin twice, into first/ and second/ of build/test/plugins, each with a kernel library of that name.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(cd "$here/../../../build" && pwd)

for name in first second; do
  out=$build/test/plugins/$name
  kernelbind build "$here/plugin.cpp" -o "$out" --name "$name" --namespace Plugins \
    --cuda-architectures "${TEST_CUDA_ARCHITECTURES:-90}"
  flock --close "$build/dotnet.lock" dotnet build "$here" -c Release -o "$out" --verbosity quiet \
    -p:Bindings="$out/$name.g.cs"
done
