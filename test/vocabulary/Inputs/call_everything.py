"""Writes CUDA that calls every function of the CPU's vocabulary, and checks its types.

usage: call_everything.py AST_JSON > SOURCE
"""

import json
import sys

sys.dont_write_bytecode = True
from compare_with_cuda import HOST_API, PROLOGUE, caller, functions

# Clang itself declares this one, so it has no address.
BUILT_IN = "__syncthreads"


def main():
    with open(sys.argv[1], encoding="utf-8") as file:
        offered = [f for f in functions(json.load(file)["inner"]) if not f[0].startswith(HOST_API) and f[0] != BUILT_IN]
    assert len(offered) > 700, f"the dump holds only {len(offered)} functions"

    print("\n".join(PROLOGUE))
    for number, (name, result, parameters, device_only) in enumerate(offered):
        print(caller(number, "__device__" if device_only else "__host__ __device__", name, result, parameters))
        # A kernel that keeps the result, so that the function's instructions reach the PTX.
        declared = [f"{kind.replace('&', '')}* a{i}" for i, kind in enumerate(parameters)]
        call = f"{name}({', '.join(f'*a{i}' for i in range(len(parameters)))})"
        keep = "" if result == "void" else f"*static_cast<{result.replace('&', '')}*>(out) = "
        print(f"__global__ void kernel{number}({', '.join(['void* out', *declared])}) {{ {keep}{call}; }}")


main()
