"""layers.py FOLDER: checks the includes of the runtime's sources, and prints each that breaks the order below."""

import pathlib
import re
import sys

CORE = ["support", "memory", "queue", "call", "algorithms", "host_api"]  # Each may include those before it.
MAY_INCLUDE = {folder: CORE[:position] for position, folder in enumerate(CORE)} | {
    "backends/cpu": CORE,
    "backends/cuda": CORE,
    "backends/cpu/algorithms": [*CORE, "backends/cpu"],
    "backends/cuda/algorithms": [*CORE, "backends/cuda"],
    "backends": [*CORE, "backends/cpu", "backends/cuda", "backends/cpu/algorithms", "backends/cuda/algorithms"],
    "api": [*CORE, "backends"],
}
BACK_END = re.compile(r"\b(cpu|cuda)::|\bKB_DEVICE_(CPU|CUDA)\b|kernelbind/backend/(cpu|cuda)/")


def complaints(folder, line):
    included = re.match(r'\s*#\s*include\s*"(.*)"', line)
    if included and included[1].rpartition("/")[0] not in [folder, *MAY_INCLUDE.get(folder, [])]:
        yield f"{folder} may not include {included[1]}"
    if not folder.startswith("backends") and BACK_END.search(line):
        yield "only backends/ may name a back end"


root = pathlib.Path(sys.argv[1])
sources = sorted(path.relative_to(root) for path in root.rglob("*") if path.suffix in (".h", ".cpp", ".cuh", ".cu"))
found = [
    f"{source}:{number}: {complaint}"
    for source in sources
    for number, line in enumerate((root / source).read_text(encoding="utf-8").splitlines(), 1)
    for complaint in complaints(source.parent.as_posix(), line)
]
print(*found, sep="\n")
sys.exit(1 if found or not sources else 0)
