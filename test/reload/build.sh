#!/usr/bin/env bash
# Builds the tests of reloading into build/test/reload-app. app/ there has three builds of one library in builds/.
# With TEST_PLATFORM=win-x64 they are DLLs, and the folder is build/test/reload-app-win-x64.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(cd "$here/../../build" && pwd)
# shellcheck source=scripts/platform.sh
source "$here/../../scripts/platform.sh"
out=$build/test/reload-app$folder_suffix

# library FOLDER FLAGS...: all share one output folder, and so its precompiled headers.
library() {
  kernelbind build "$here/Inputs/live.cu" -o "$out/kernels" --name live --namespace Reloading --bind spread \
    --compiler built-in "${target[@]}" "${@:2}"
  mkdir -p "$out/app/builds/$1"
  copy_libraries "$out/app/builds/$1" "$out/kernels/live"
}

library changed -D VERSION=3 -D CHANGED --cuda off
library 2 -D VERSION=2
library 1 -D VERSION=1
flock --close "$build/dotnet.lock" dotnet build "$here/app" -c Release -o "$out/app" --verbosity quiet \
  -p:Bindings="$out/kernels/live.g.cs"
copy_libraries "$out/app" "$out"/kernels/{live,kernelbind_runtime}
