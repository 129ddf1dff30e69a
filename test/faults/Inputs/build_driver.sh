#!/usr/bin/env bash
# build_driver.sh FOLDER [FLAGS...]: builds the stand-in driver.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")

mkdir -p "$1"
"$CXX" -std=c++20 -Wall -Wextra -Werror -I"$here/../../../runtime/include" -I"$here/../../../runtime/src" "${@:2}" \
  -shared -fPIC "$here/fake_driver.cpp" -Wl,-soname,libcuda.so.1 -o "$1/libcuda.so.1"
