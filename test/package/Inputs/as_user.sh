#!/usr/bin/env bash
# as_user.sh [NAME=VALUE]... COMMAND...: runs it with the system's programs and the .NET SDK, and no other toolchain.
set -euo pipefail
dotnet=$(dirname "$(realpath "$(command -v dotnet)")")
cd -P .
unset CC CXX CMAKE_PREFIX_PATH CMAKE_GENERATOR NUGET_PACKAGES
exec env PATH="$dotnet:/usr/local/bin:/usr/bin:/bin" "$@"
