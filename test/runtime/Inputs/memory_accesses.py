"""Prints the widths, in bits, of the global loads and stores of each packed kernel in a PTX file."""

import re
import sys


def widths(body, operation):
    accesses = re.findall(rf"\b{operation}\.global(?:\.nc)?(?:\.v(\d))?\.[a-z](\d+)", body)
    return " ".join(map(str, sorted((int(count or 1) * int(bits) for count, bits in accesses), reverse=True)))


with open(sys.argv[1], encoding="utf-8") as ptx:
    for entry in ptx.read().split(".entry ")[1:]:
        # A mangled name follows its length.
        if packed := re.match(r"\w+each_pack\w+?kb_cuda_kernels(\d+)(\w+)", entry):
            name = packed[2][: int(packed[1])]
            spills = ", local memory" if ".local" in entry else ""
            print(f"{name}: loads {widths(entry, 'ld')}, stores {widths(entry, 'st')}{spills}")
