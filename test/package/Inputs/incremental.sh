#!/usr/bin/env bash
# Edits and rebuilds the project in this folder. After each step it prints what the app computes, how often the tool
# and the C# compiler ran, and the files that were compiled. CXX is a spy.sh.
set -euo pipefail

step() {
  : >"$CXX.log"
  dotnet build --no-restore -v normal "${@:2}" >build.log || cat build.log
  echo "$1: $(dotnet bin/Debug/*/App.dll), generated $(grep -c -e "-E -v" "$CXX.log")," \
    "cmake $(grep -c "KB_TOOL. compile" build.log), C# $(grep -c " /noconfig " build.log)," \
    "compiled [$(sed -n 's|.*/kernels\.dir/.* -c .*/||p' "$CXX.log" | sort | paste -sd' ')]"
}

dotnet restore >/dev/null
step first
step unchanged
sed -i s/100/200/ "inc #1 (é)@/base.h"
step header
step option -p:Step=2
rm kernels/fill.cpp
step "source gone" -p:Step=2
(cd obj/Debug/*/kernelbind/*/generated && echo *)
rm obj/Debug/*/kernelbind/*/generated/App_kernels.g.cs
step "output gone" -p:Step=2
dotnet clean >/dev/null
echo "cleaned: [$(find bin obj/Debug -ipath '*_kernels*' -o -name kernelbind -type d)]"
