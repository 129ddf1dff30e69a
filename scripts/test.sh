#!/usr/bin/env bash
# Runs the tests. Arguments go to lit.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

mkdir -p "$root/build/test"
report=$(mktemp "$root/build/test/report.XXXXXX")
trap 'rm -f "$report"' EXIT

status=0
# Tests wait for the builds that they share, so there are more workers than cores.
lit --workers $(($(nproc) + 2)) --verbose --output "$report" "$@" "$root/test" || status=$?
[[ ! -s $report ]] || python "$root/test/Inputs/summarize.py" "$report"
exit "$status"
