"""print_host_api.py HEADERS: writes a program that prints our constants of CUDA's host API, or else the toolkit's."""

import pathlib
import re
import sys

headers = pathlib.Path(sys.argv[1])
errors = re.findall(r"X\((cuda\w+)", (headers / "cuda_errors.h").read_text(encoding="utf-8"))
types = (headers / "built_in/host_types.h").read_text(encoding="utf-8")
others = re.findall(r"^(?:#define| ) (cuda\w+) ", types, re.MULTILINE)

print("""#include <cstdio>
#ifdef OURS
#include <kernelbind/built_in/host_types.h>
#include <kernelbind/cuda_abi.h>
#define cudaGetErrorName kb_cuda_api_table()->error_name
#define cudaGetErrorString kb_cuda_api_table()->error_text
#else
#include <cuda_runtime.h>
#endif
int main() {""")
for name in errors + others:
    print(f'  std::printf("{name} %ld\\n", (long){name});')
for name in errors:
    print(f'  std::printf("%s: %s\\n", cudaGetErrorName({name}), cudaGetErrorString({name}));')
print("}")
