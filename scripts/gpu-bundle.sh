#!/usr/bin/env bash
# Packs the C# suites, the examples, the benchmarks and a .NET runtime into build/gpu-bundle.tar.xz.
# On a Linux host with an NVIDIA driver: tar xf gpu-bundle.tar.xz && gpu-bundle/run.sh
# With --no-build, packs what the last builds left.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
bundle=$build/gpu-bundle
largest=55000000

# The .NET runtime is most of the bundle, so it is compressed once and kept. Its tar archive is cut before the end
# marker, so that the archive of the rest can be appended.
pack_dotnet() {
  local frameworks=("${DOTNET_ROOT:?}"/shared/Microsoft.NETCore.App/*)
  dotnet_part=$build/gpu-bundle-dotnet-$(basename "${frameworks[-1]}").xz
  [[ -f $dotnet_part ]] && return
  tar -C "$DOTNET_ROOT" --create --blocking-factor 1 --dereference --transform 's,^,gpu-bundle/dotnet/,' \
    dotnet host shared/Microsoft.NETCore.App | head -c -1024 | xz -T0 >"$dotnet_part.part"
  mv "$dotnet_part.part" "$dotnet_part"
}

# Copies a folder's programs and libraries, without the generated sources and build trees beside them.
take() {
  mkdir -p "$bundle/$2"
  find "$1" -maxdepth 1 -type f \( -perm -u+x -o -name '*.dll' -o -name '*.json' \) -exec cp -t "$bundle/$2" {} +
}

case ${1:-} in
  '')
    "$root/test/runtime/build.sh"
    "$root/test/csharp/build.sh"
    "$root/test/csharp/plugins/build.sh"
    "$root/test/reload/build.sh"
    "$root/test/projects/build.sh"
    "$root/test/cudart/build.sh" ours real
    "$root/test/interop/build.sh"
    "$root/test/offload/build.sh"
    "$root/test/offload/random.sh" "$build/test/offload-random" 1 200
    for abi in 2 3; do
      dotnet build "$root/test/compat/Inputs/version$abi" -c Release -o "$build/test/compat$abi-app" --verbosity quiet
    done
    "$root/examples/build.sh"
    "$root/bench/build.sh"
    ;;
  --no-build) ;;
  wine) exec "$root/scripts/gpu-bundle-wine.sh" "${@:2}" ;;
  *)
    echo "usage: ./dev gpu-bundle [wine] [--no-build]" >&2
    exit 2
    ;;
esac

rm -rf "$bundle"
for folder in release debug; do take "$build/test/suite/$folder" "suite/$folder"; done
for folder in "$build"/examples/*/*; do take "$folder" "${folder#"$build/"}"; done
cp -R "$build/test/csharp-suite/app" "$bundle/suite/csharp"
for folder in first second; do take "$build/test/plugins/$folder" "suite/plugins/$folder"; done
cp -R "$build/test/reload-app/app" "$bundle/suite/reload"
cp -R "$build/test/projects-app/app" "$bundle/suite/projects"
for folder in ours real; do take "$build/test/cudart-app/$folder" "suite/cudart/$folder"; done
for folder in release debug; do take "$build/test/offload-suite/$folder" "suite/offload/$folder"; done
take "$build/test/offload-random/app" suite/offload/random
cp -R "$build/test/interop-app" "$bundle/suite/interop"
for abi in 2 3; do
  take "$build/test/compat$abi-app" "suite/compat$abi"
  cp "$root/test/compat/Inputs/version$abi/expected.txt" "$bundle/suite/compat$abi"
done
cp -R "$build/bench/app" "$bundle/bench"
cp "$root/examples/run.sh" "$root"/test/examples/Inputs/{compare.sh,expected.txt} "$bundle/examples"
cp "$root/test/runtime/kernels/basics.cpp" "$bundle/suite"
cp "$root/scripts/gpu-bundle-run.sh" "$bundle/run.sh"

pack_dotnet
# The large dictionary lets xz see that the many copies of kernelbind's runtime and of cudart are the same.
tar -C "$build" --create gpu-bundle | xz -T1 --lzma2=preset=1,dict=64MiB | cat "$dotnet_part" - >"$bundle.tar.xz"
size=$(stat -c %s "$bundle.tar.xz")
echo "build/gpu-bundle.tar.xz: $((size / 1000000)) MB"
((size < largest)) || {
  echo "error: the bundle must stay under $((largest / 1000000)) MB" >&2
  exit 1
}
