#!/usr/bin/env bash
# Runs the tests. With no arguments it leaves out those of test/ci_only.txt, and with --all it does not. Other arguments
# go to lit, and choose among all tests.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

mkdir -p "$root/build/test"
report=$(mktemp "$root/build/test/report.XXXXXX")
trap 'rm -f "$report"' EXIT

left_out=
if (($# == 0)); then
  set -- --show-excluded --filter-out ":: ($(grep -v '^#' "$root/test/ci_only.txt" | paste -sd '|'))"
  # Only a GPU would run the debug suite's CUDA code, which is slow to compile.
  nvidia-smi --id=0 &>/dev/null || export TEST_DEBUG_CUDA=${TEST_DEBUG_CUDA:-off}
  left_out="The tests that are listed as excluded were left out; './dev test --all' and CI run them."
elif [[ $1 == --all ]]; then
  shift
fi

status=0
# Tests wait for the builds that they share, so there are more workers than cores.
lit --workers $(($(nproc) + 2)) --verbose --output "$report" "$@" "$root/test" || status=$?
[[ -z $left_out ]] || echo "$left_out"
[[ ! -s $report ]] || python "$root/test/Inputs/summarize.py" "$report"
exit "$status"
