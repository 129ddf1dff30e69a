#!/usr/bin/env bash
# compare_exports.sh DEF LIBRARY
set -euo pipefail
listed=$(sed -n '/^EXPORTS/,$p' "$1" | awk 'NR > 1 && NF { print $1 }' | sort)
exported=$(nm --dynamic --defined-only "$2" | awk '{ print $3 }' | sort)
[[ -n $listed ]]
diff <(echo "$listed") <(echo "$exported")
