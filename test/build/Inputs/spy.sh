#!/usr/bin/env bash
# spy.sh FILE COMPILER: writes FILE, a compiler that adds each call to FILE.log. The tool calls the compiler too.
set -euo pipefail
printf '#!/bin/sh\necho "$*" >>"%s.log"\nexec "%s" "$@"\n' "$1" "$2" >"$1"
chmod +x "$1"
