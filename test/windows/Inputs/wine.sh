#!/usr/bin/env bash
# wine.sh PREFIX PROGRAM...: runs a Windows program in a Wine installation of its own, and leaves no server behind.
set -euo pipefail
export WINEPREFIX=$1 WINEDEBUG=-all WINEDLLOVERRIDES="mshtml=;winemenubuilder.exe="
shift
unset DOTNET_ROOT
trap 'wineserver --kill || true' EXIT
# Wine's services would keep a pipe open.
status=0
timeout 300 wine "$@" >"$WINEPREFIX.log" 2>&1 </dev/null || status=$?
tr -d '\r' <"$WINEPREFIX.log"
exit "$status"
