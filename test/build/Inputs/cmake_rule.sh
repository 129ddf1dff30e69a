#!/usr/bin/env bash
# cmake_rule.sh GENERATOR PREFIX: edits and rebuilds the project in this folder. After each step it prints what the
# app computes, how often the tool ran, and the files that were compiled. CXX is a spy.sh.
set -euo pipefail

step() {
  : >"$CXX.log"
  cmake --build build --parallel 2 >build.log 2>&1 || cat build.log
  echo "$1: $(build/app), generated $(grep -c -e "-E -v" "$CXX.log"), compiled" \
    "[$(sed -n 's|.* -c .*/||p' "$CXX.log" | sort | paste -sd' ')]"
}

cmake -S . -B build -G "$1" -DCMAKE_PREFIX_PATH="$2" -DCMAKE_BUILD_TYPE=Release -DSTEP=1 >/dev/null
step first
step unchanged
touch include/base.h
step touched
sed -i s/100/200/ include/base.h
step header
cmake build -DSTEP=2 >/dev/null
step macro
rm include/base.h
sed -i 's/#include "base.h"/constexpr int kBase = 300;/' add.cpp
step "header gone"
rm fill.cpp
sed -i 's/ fill.cpp//' CMakeLists.txt
step "source gone"
(cd build/my-kernels-generated && echo *)
