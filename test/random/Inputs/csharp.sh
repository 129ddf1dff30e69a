#!/usr/bin/env bash
# csharp.sh COMMAND...: builds and runs csharp/, which drives the generator. Its Program.cs lists the commands.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$here/../../../build
flock --close "$build/dotnet.lock" dotnet build "$here/csharp" -c Release --verbosity quiet >&2
# Threads get the stack that they have on Windows, which is the smallest.
export DOTNET_Thread_DefaultStackSize=180000
exec dotnet "$build/dotnet/bin/KernelBind.Tests.Mutations/release/KernelBind.Tests.Mutations.dll" "$@"
