#!/usr/bin/env bash
# Builds the examples and runs them. The first prints the device.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

echo "Building the examples"
"$root/examples/build.sh"
echo
"$root/examples/run.sh" "$root/build/examples"
