#!/usr/bin/env bash
# compiled_since.sh FOLDER COMMAND...: runs a build, and prints the objects and precompiled headers that the built-in
# compiler made anew under FOLDER, on one line.
set -euo pipefail
folder=$1
shift
records() { find "$folder" -name '*.o.inputs' -printf '%f %i %T@\n' -o -name '*.pch.inputs' -printf '%f %i %T@\n'; }

mkdir -p "$folder"
before=$(records | sort)
"$@" >&2
echo "compiled [$(comm -13 <(echo "$before") <(records | sort) | sed 's/\.inputs .*//' | LC_ALL=C sort | paste -sd' ')]"
