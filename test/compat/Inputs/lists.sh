#!/usr/bin/env bash
# lists.sh FOLDER: writes there what today's APIs add to the released ones. Fails if a released entry has changed.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../../.." && pwd)
build=$root/build
mkdir -p "$1"

# Prints headers without their comments.
declarations() {
  local name
  for name; do "${CC:-cc}" -x c -fpreprocessed -dD -E -P -w "$root/runtime/include/kernelbind/$name"; done
}

flock --close "$build/dotnet.lock" dotnet build "$here/lister" -c Release -o "$build/test/api-lister" --verbosity quiet
dotnet "$build/test/api-lister/Lister.dll" | python "$here/added.py" csharp "$here/csharp_api.txt" >"$1/csharp_api.txt"
declarations runtime.h | python "$here/added.py" c "$here/c_api.txt" >"$1/c_api.txt"
nm --dynamic --defined-only --just-symbols "$build/lib/libkernelbind_runtime.so" | LC_ALL=C sort |
  python "$here/added.py" names "$here/version2/exports.txt" >"$1/exports.txt"
declarations abi.h cuda_abi.h >"$1/abi.txt"
