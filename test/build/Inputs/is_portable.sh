#!/usr/bin/env bash
# is_portable.sh BINARY...: fails if one needs a glibc newer than 2.28, or a library that is not glibc's or ours.
set -euo pipefail
newest=$( (echo GLIBC_2.28 && readelf -V "$@" | grep -oE 'GLIBC_[0-9A-Z_.]+') | sort -V | tail -1)
allowed='\[(lib(c|m|mvec|dl|rt|pthread|kernelbind_runtime)|ld-linux-x86-64)\.so'
others=$(readelf -d "$@" | grep NEEDED | grep -vE "$allowed" || true)
[[ $newest == GLIBC_2.28 && -z $others ]] || {
  echo "error: needs $newest $others" >&2
  exit 1
}
