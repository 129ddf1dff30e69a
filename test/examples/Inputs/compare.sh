#!/usr/bin/env bash
# compare.sh OUTPUT [gpu]: compares what the examples printed. Without "gpu", the GPU-only ones may have skipped.
set -euo pipefail
expected=$(dirname "${BASH_SOURCE[0]}")/expected.txt
end="/^== PowerDll/,\$d"
[[ ${2:-} != gpu ]] || end=''
diff <(sed "$end" "$expected") <(grep -v '^Device: ' "$1" | sed "$end")
