#!/bin/sh
# "bindings.sh generate" after a kernel changes; "bindings.sh check" in CI, where it fails if that was forgotten.
set -eu
cd "$(dirname "$0")"
exec kernelbind "${1:?say generate or check}" square.cpp --name square --namespace CheckedIn -o generated
