#!/usr/bin/env bash
# run.sh FOLDER SANITIZERS: builds the runtime and generated CPU code with -fsanitize=SANITIZERS, and runs them.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$here/../../..
out=$1
flags=("-fsanitize=$2" -fno-sanitize-recover=all -g1)
export CXXFLAGS=${flags[*]} KERNELBIND_DEVICE='' TSAN_OPTIONS=halt_on_error=1
# That check moves locals to a side stack that ends with its thread, and an idle fiber outlives the thread it ran on.
export ASAN_OPTIONS=detect_stack_use_after_return=0

cmake -S "$root" -B "$out/runtime" -DKERNELBIND_TOOL=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O1 >/dev/null
cmake --build "$out/runtime"
runtime=$out/runtime/lib/libkernelbind_runtime.so

"$root/test/faults/Inputs/build.sh" "$out/faults" "${runtime%/*}" "${flags[@]}"
KERNELBIND_THREADS=1 "$out/faults/sweep"
KERNELBIND_THREADS=4 "$out/faults/sweep" --load

export KERNELBIND_THREADS=4
"$root/test/random/Inputs/build.sh" "$out/random" 0 20 --cuda off
cp "$runtime" "$out/random"
"$out/random/main"

kernelbind build "$here/crowd.cu" -o "$out/crowd" --cuda off --bind diverge
cp "$runtime" "$out/crowd"
"$CXX" -std=c++20 "${flags[@]}" "$here/main.cpp" -o "$out/crowd/main" -I "$out/crowd" -I "$root/runtime/include" \
  -L "$out/crowd" -lcrowd -lkernelbind_runtime "-Wl,-rpath,\$ORIGIN"
"$out/crowd/main"
