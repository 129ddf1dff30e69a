#!/usr/bin/env bash
# wine.sh PREFIX PROGRAM...: runs a Windows program in the Wine installation PREFIX, which is made if need be.
# `dotnet` is the one for Windows in $WINDOWS_DOTNET, if that is set. $WINELOADER names another Wine than the system's.
set -euo pipefail
export WINEPREFIX=$1 WINEDEBUG=${WINEDEBUG:--all} WINEDLLOVERRIDES="mshtml=;winemenubuilder.exe=" LC_ALL=C.UTF-8
shift
unset DOTNET_ROOT
if [[ -n ${WINDOWS_DOTNET:-} ]]; then export DOTNET_ROOT="Z:${WINDOWS_DOTNET//\//\\}"; fi
[[ $1 != dotnet ]] || set -- "${WINDOWS_DOTNET:?}/dotnet.exe" "${@:2}"
# Wine 8 cannot map .NET's code twice.
export DOTNET_EnableWriteXorExecute=0

# The output goes to a file, because Wine's services would keep a pipe open. They end soon after the last program.
# The GPU bundle's Wine has no services and no fonts, and says so.
log=$(mktemp)
trap 'sed "s/\r//g; /^wine: .*services.exe/d; /^Wine cannot find the FreeType/,+3d" "$log"; rm "$log"' EXIT
trap 'kill $!; exit 143' TERM
wine=${WINELOADER:-wine}
mkdir -p "$WINEPREFIX"
if [[ ! -f $WINEPREFIX/system.reg ]]; then
  flock --close "$WINEPREFIX" "$wine" winecfg -v win10 >/dev/null 2>&1 </dev/null
fi
timeout --kill-after 5 "${WINE_SECONDS:-900}" "$wine" "$@" >"$log" 2>&1 </dev/null &
wait $!
# Under Wine, a .NET program that an exception has ended can still return 0.
if grep -q "^Unhandled exception" "$log"; then exit 1; fi
