#!/usr/bin/env bash
# Builds the tests of the C# side into build/test/csharp-suite. app/ there runs wherever there is a .NET runtime.
# With TEST_PLATFORM=win-x64 the kernels are DLLs, and the folder is build/test/csharp-suite-win-x64.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(cd "$here/../../build" && pwd)
# shellcheck source=scripts/platform.sh
source "$here/../../scripts/platform.sh"
out=$build/test/csharp-suite$folder_suffix

# library NAME NAMESPACE ARGUMENTS...
library() {
  kernelbind build "${@:3}" -o "$out/$1" --name "$1" --namespace "$2" --compiler built-in "${target[@]}"
  ((${#target[@]} == 0)) || return 0
  # Awkward names and types must not make the system's compiler warn either.
  "$CXX" -std=c++20 -Wall -Wextra -Werror -fsyntax-only -I "$build/include" -I "$build/include/kernelbind/compat" \
    "$out/$1"/*.g.cpp
}

python "$here/random_structs.py" "$out/sources"
# A comment with what ends a line in C#, or has no place in XML, and would be invisible in a checked-in file.
printf '%b\n' '#include <kernelbind/kernel.h>' \
  '/// \xc3\xa9\xf0\x9f\x99\x82 a\xe2\x80\xa8b\xe2\x80\xa9c\xc2\x85d\x01e\xef\xbf\xbff' \
  'KB_KERNEL void unicode(kb::index<1> i, kb::view<int> data) { data[i] = 1; }' >"$out/sources/unicode.cpp"

library surface KernelBind.Tests "$here"/kernels/{types,docs}.cpp "$out/sources/unicode.cpp"
library names Awkward.event "$here/kernels/names.cpp"
library structs KernelBind.Tests.Structs "$out/sources/structs.cpp"
own=("$here/kernels/own_types.cpp" --map-type trade=Acme.Trade --map-type market::side=Acme.Side)
own+=(--map-type complex=System.Numerics.Complex --map-type cuDoubleComplex=System.Numerics.Complex)
own+=(--constant 'TILE*' --constant 'tuning::*' --constant 'block::*' --constant INT_MAX)
library own Acme "${own[@]}" --constant 'FROM_*' -D FROM_COMMAND_LINE=2.5

# Bindings for that library with a mapped type that differs. As with checked-in output, no analyzer sees them.
sed -e 's/namespace Acme/namespace Mismatched/' -e 's/Acme\.\(Kernels\|Quality\)/Mismatched.\1/g' \
  -e '/Check<.*Complex>/s/Complex/Vector4/' "$out/own/own.g.cs" >"$out/sources/mismatched.g.cs"

# Bindings for the first library in which a field is out of place, as on a runtime that lays structs out in another way.
sed -e 's/KernelBind\.Tests/Askew/' -e 's/FieldOffset(9)/FieldOffset(8)/' "$out/surface/surface.g.cs" \
  >"$out/sources/askew.g.cs"

flock --close "$build/dotnet.lock" dotnet build "$here/suite" -c Release -o "$out/app" --verbosity quiet \
  -p:Generated="$out"
copy_libraries "$out/app" "$out"/{surface/surface,names/names,own/own,structs/structs,surface/kernelbind_runtime}
