#!/usr/bin/env bash
# once.sh FOLDER COMMAND...: runs a build that several tests need, once in each test run.
# Later callers wait for it, and get its output and status.
set -euo pipefail
mkdir -p "$1"
record=$1/$(printf '%s\n' "${@:2}" | cksum | cut -d' ' -f1)
shift

exec 9>"$record.lock"
flock 9
run='' status=0
[[ -f $record ]] && read -r run status <"$record"
if [[ $run != "${TEST_RUN:?}" ]]; then
  status=0
  "$@" >"$record.log" 2>&1 9>&- || status=$?
  echo "$TEST_RUN $status" >"$record"
fi
cat "$record.log"
exit "$status"
