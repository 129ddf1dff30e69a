#!/usr/bin/env bash
# Builds and runs the benchmarks: run.sh [--filter TEXT,...] [--json FILE] [--quick]
set -euo pipefail
bench=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

"$bench/build.sh"
status=0
dotnet "$bench/../build/bench/app/KernelBind.Bench.dll" "$@" || status=$?
((status == 2)) || python "$bench/generation.py" "$@" || status=$?
((status == 2)) || python "$bench/rebuild.py" "$@" || status=$?
exit "$status"
