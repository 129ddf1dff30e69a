"""Reads PTX, and prints the widths in bits of each kernel's global loads and stores."""

import re
import sys


def widths(body, operation):
    accesses = re.findall(rf"\b{operation}\.global(?:\.nc)?(?:\.v(\d))?\.[a-z](\d+)", body)
    return "".join(f" {bits}" for bits in sorted((int(n or 1) * int(each) for n, each in accesses), reverse=True))


for entry in sys.stdin.read().split(".entry ")[1:]:
    # A mangled name follows its length.
    launcher, length, rest = re.match(r"\w+each_([a-z_]+)\w+?kb_cuda_kernels(\d+)(\w+)", entry).groups()
    spills = ", local memory" if ".local" in entry else ""
    print(f"{rest[: int(length)]} ({launcher}): loads{widths(entry, 'ld')}, stores{widths(entry, 'st')}{spills}")
