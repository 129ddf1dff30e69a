#!/usr/bin/env bash
# as_user.sh [NAME=VALUE]... COMMAND...: runs it with the system's programs and the .NET SDK, and no other toolchain.
set -euo pipefail
dotnet=$(dirname "$(realpath "$(command -v dotnet)")")
cd -P .
exec env -u CC -u CXX -u CMAKE_PREFIX_PATH -u CMAKE_GENERATOR -u NUGET_PACKAGES PATH="$dotnet:/usr/local/bin:/usr/bin:/bin" "$@"
