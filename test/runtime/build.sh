#!/usr/bin/env bash
# build.sh [FOLDER OPTIONS...]: builds the C# suite and its kernels into FOLDER, or build/test/suite. release/ and
# debug/ there hold the same program, with the main kernel libraries built each way, and run wherever there is a .NET
# runtime. OPTIONS go to the tool. TEST_ONLY_MAIN_KERNELS=1 stops after the release builds of the main libraries.
# With TEST_PLATFORM=win-x64 the kernels are DLLs, and the default folder is build/test/suite-win-x64.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(cd "$here/../../build" && pwd)
# shellcheck source=scripts/platform.sh
source "$here/../../scripts/platform.sh"
out=${1:-$build/test/suite$folder_suffix}
options=("${target[@]}" "${@:2}")
[[ -z ${TEST_CUDA_ARCHITECTURES:-} ]] || options+=(--cuda-architectures "$TEST_CUDA_ARCHITECTURES")
debug=(--debug --cuda "${TEST_DEBUG_CUDA:-auto}")

# library FOLDER NAME CLASS ARGUMENTS...
library() {
  kernelbind build "${@:4}" -o "$out/kernels/$1" --name "$2" --class "$3" --namespace KernelBind.Tests \
    --visibility internal --compiler built-in "${options[@]}"
}

cd "$here/kernels"
main=({basics,constants,fast_paths,inference,language,preprocessor,reductions,standard_library,stencils}.cpp)
main+=({rows,tallies,textures,vocabulary}.cpp -D FROM_COMMAND_LINE=3)
library release suite Kernels "${main[@]}"
cuda=({blocks,hand_written,host_functions,intrinsics,queued,texture_objects}.cu plain_project.cpp)
cuda+=(algorithms.cu own_overloads.cu)
cuda+=(--bind-all --bind 'transpose<int, 16>' --export library_name)
library cuda_release cuda_suite Cuda "${cuda[@]}"
library amp_release amp_suite Amp amp.cpp
library safeguards safeguard_suite Safeguards safeguards.cu --bind-all
[[ -z ${TEST_ONLY_MAIN_KERNELS:-} ]] || exit 0
library debug suite Kernels "${main[@]}" "${debug[@]}"
library cuda_debug cuda_suite Cuda "${cuda[@]}" "${debug[@]}"
library amp_debug amp_suite Amp amp.cpp "${debug[@]}"
library checked checked Checked checked.cpp --checks on
library checked_debug checked Checked checked.cpp "${debug[@]}"
library checked_safeguards checked_safeguards CheckedSafeguards safeguards.cu --bind-all --checks on
library cpu_only cpu_only CpuOnly increment.cpp -D ELEMENT=int --cuda off

# Bindings whose library was built from something else, and bindings with no library.
library rebuilt stale Stale increment.cpp -D ELEMENT=float --cuda off
for class in Stale Absent; do
  kernelbind generate increment.cpp -D ELEMENT=int -o "$out/kernels/${class,}" --name "${class,}" --class "$class" \
    --namespace KernelBind.Tests --visibility internal "${target[@]}"
done

flock --close "$build/dotnet.lock" dotnet build "$here/suite" -c Release -o "$out/release" --verbosity quiet \
  -p:KernelsFolder="$out/kernels"
copy_libraries "$out/release" "$out"/kernels/{checked/checked,cpu_only/cpu_only,rebuilt/stale}
copy_libraries "$out/release" "$out"/kernels/{release/{suite,kernelbind_runtime},cuda_release/cuda_suite}
copy_libraries "$out/release" "$out"/kernels/{amp_release/amp_suite,safeguards/safeguard_suite}
copy_libraries "$out/release" "$out/kernels/checked_safeguards/checked_safeguards"
rm -rf "$out/debug"
cp -R "$out/release" "$out/debug"
copy_libraries "$out/debug" "$out"/kernels/{debug/suite,cuda_debug/cuda_suite,amp_debug/amp_suite,checked_debug/checked}
