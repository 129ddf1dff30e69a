#!/usr/bin/env bash
# build.sh FOLDER FIRST_SEED COUNT [OPTIONS...]: builds FOLDER/main, which checks random kernels.
# OPTIONS go to the tool.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
out=$1

python "$here/kernels.py" "$out" "$2" "$3"
kernelbind build "$out/random.cpp" -o "$out" "${@:4}"
read -ra flags <<<"${CXXFLAGS:-}"
"$CXX" -std=c++20 "${flags[@]}" "$out/main.cpp" -o "$out/main" -I "$here" -I "$here/../../../runtime/include" \
  -L "$out" -lrandom -lkernelbind_runtime -static-libstdc++ "-Wl,-rpath,\$ORIGIN"
