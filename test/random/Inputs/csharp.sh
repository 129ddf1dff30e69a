#!/usr/bin/env bash
# csharp.sh COMMAND...: builds and runs csharp/, which drives the generator. Its Program.cs lists the commands.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$here/../../../build
flock --close "$build/dotnet.lock" dotnet build "$here/csharp" -c Release --verbosity quiet >&2
# Threads get the stack that they have on Windows, which is the smallest.
export DOTNET_Thread_DefaultStackSize=180000
# Compiling Roslyn again as soon as it is warm would take longer than a short run does.
export DOTNET_TC_CallCountThreshold=400
exec dotnet "$build/dotnet/bin/KernelBind.Tests.Mutations/release/KernelBind.Tests.Mutations.dll" "$@"
