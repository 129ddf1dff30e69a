#!/usr/bin/env bash
# run.sh FOLDER [COMMAND...]: runs the examples that build.sh left in FOLDER, each under COMMAND if there is one.
set -euo pipefail
out=$1
shift

for project in Square VectorAdd Power DescendingFill MatrixMultiply; do
  echo "== $project"
  "$@" dotnet "$out/csharp/$project/$project.dll"
done
echo "== vector_add, from C"
"$@" "$out/native/vector_add/main"
echo "== power, from C++"
"$@" "$out/native/power/main"
