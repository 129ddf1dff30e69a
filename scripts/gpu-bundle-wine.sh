#!/usr/bin/env bash
# Packs the suites, the examples and a published app as Windows programs, with Wine, into build/gpu-bundle-wine.tar.xz.
# It also holds the benchmarks for both systems. On a Linux host with an NVIDIA driver: gpu-bundle-wine/run.sh
# With --no-build, packs what the last builds left.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
bundle=$build/gpu-bundle-wine
parts=$build/gpu-bundle-wine-parts
# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"

# take_dotnet FROM TO: copies a .NET runtime, without the large libraries that no test uses.
take_dotnet() {
  local unused=(System.{Data,Net,Transactions,Private.DataContract,Linq.{Expressions,Parallel,Async}}'*'
    'Microsoft.'{VisualBasic,CSharp,DiaSymReader}'*' '*mscord'{ac,bi}'*' '*clrgc*' '*msquic*')
  mkdir -p "$2"
  (cd "$1" && tar --create --dereference "${unused[@]/#/--exclude=}" dotnet* host shared/Microsoft.NETCore.App) |
    tar -C "$2" --extract
}

# Wine and .NET are most of the bundle, so they are compressed once and kept, as gpu-bundle.sh does with .NET.
pack_fixed_part() {
  local inputs folder=$parts/gpu-bundle-wine
  inputs=$(cat "${BASH_SOURCE[0]}" "$root"/test/windows/Inputs/{*wine.sh,relay/*} \
    "$root"/{environment,windows-sdk}.yml "$root/runtime/src/backends/cuda/driver.h" \
    "$root/test/runtime/suite/Harness/CudaDriver.cs" | cksum | cut -d' ' -f1)
  fixed_part=$parts/$inputs.xz
  [[ -f $fixed_part ]] && return
  rm -rf "$parts"
  "$root/test/windows/Inputs/portable_wine.sh" "$folder/wine"
  add_windows_sdk
  take_dotnet "$deps/windows-sdk/dotnet" "$folder/windows-dotnet"
  take_dotnet "${DOTNET_ROOT:?}" "$folder/dotnet"
  tar -C "$parts" --create --blocking-factor 1 gpu-bundle-wine | head -c -1024 | xz -T0 -3 >"$fixed_part.part"
  mv "$fixed_part.part" "$fixed_part"
}

if [[ ${1:-} != --no-build ]]; then
  "$root/bench/build.sh" --alone
  export TEST_PLATFORM=win-x64
  for script in test/runtime test/csharp test/projects test/reload examples; do "$root/$script/build.sh"; done
  "$root/bench/build.sh" --alone
  "$root/scripts/package.sh"
  "$root/test/windows/Inputs/publish.sh" "$build/test/windows-app"
fi

rm -rf "$bundle"
mkdir -p "$bundle"/{suite,examples,bench}
cp -R "$build"/test/suite-win-x64/{release,debug} "$bundle/suite"
cp -R "$build/test/csharp-suite-win-x64/app" "$bundle/suite/csharp"
cp -R "$build/test/reload-app-win-x64/app" "$bundle/suite/reload"
cp -R "$build/test/projects-app-win-x64/app" "$bundle/suite/projects"
tar -C "$build/examples-win-x64" --create --exclude=.kernelbind . | tar -C "$bundle/examples" --extract
cp "$root/examples/run.sh" "$root"/test/examples/Inputs/{compare.sh,expected.txt} "$bundle/examples"
cp -R "$build/test/windows-app/src/published" "$bundle/app"
cp "$build/test/windows-app/src/expected.txt" "$bundle/app"
cp -R "$build/bench/alone" "$bundle/bench/linux"
cp -R "$build/bench-win-x64/alone" "$bundle/bench/windows"
cp "$root/bench/compare_systems.awk" "$bundle/bench"
cp "$root/scripts/gpu-bundle-run.sh" "$bundle/run.sh"

pack_fixed_part
tar -C "$build" --create gpu-bundle-wine | xz -T1 --lzma2=preset=1,dict=64MiB | cat "$fixed_part" - >"$bundle.tar.xz"
echo "build/gpu-bundle-wine.tar.xz: $(($(stat -c %s "$bundle.tar.xz") / 1000000)) MB"
