#!/usr/bin/env bash
# built_in.sh host|SM ARGUMENTS...: runs clang++ as the built-in compiler runs Clang, for the host side of a CUDA source
# or for one compute capability, such as 52. It leaves out the options that only tune loops.
set -euo pipefail
include=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../../runtime/include" && pwd)
libdevice=$(dirname "$(command -v clang++)")/../nvvm/libdevice/libdevice.10.bc

flags=(-x cuda -std=c++20 -nocudainc -nocudalib --cuda-path=/nonexistent -Wno-unknown-cuda-version)
flags+=(-Xclang -target-sdk-version=12.0 -fgpu-defer-diag -fno-strict-aliasing -DKB_BUILT_IN=1 -D_GLIBCXX_NO_ASSERTIONS)
flags+=(-isystem "$include/kernelbind/built_in" -isystem "$include" -isystem "$include/kernelbind/compat")
flags+=(-include kernelbind/built_in/prelude.h)
if [[ $1 == host ]]; then
  flags+=(--cuda-host-only --cuda-gpu-arch=sm_52 -c)
else
  flags+=(--cuda-device-only "--cuda-gpu-arch=sm_$1" "--cuda-feature=+ptx$(($1 < 90 ? 70 : 78))" -S -O3)
  flags+=(-gline-directives-only -fno-verbose-asm -ffp-contract=off -Xclang -mlink-builtin-bitcode -Xclang "$libdevice")
  flags+=(-Xclang -no-enable-noundef-analysis -fno-strict-return)
  flags+=(-mllvm -nvptx-fma-level=2 -mllvm -nvvm-reflect-add=__CUDA_PREC_SQRT=1)
fi
exec clang++ "${flags[@]}" "${@:2}"
