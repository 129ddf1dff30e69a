"""Feeds the tool damaged copies of the sources in the folders and below them.

A source that crashes or hangs the tool is kept in the working folder.
"""

import argparse
import random
import re
import shutil
import sys
from pathlib import Path

from campaign import error_codes, run_seeds
from damage import damage

# Sources with these headers take many times as long to parse, so they are chosen less often.
SLOW_HEADERS = {r"windows\.h": 0.01, r"amp\.h": 0.03, "<(vector|string|stdexcept|complex|optional)>": 0.1}
MACROS = ["-DELEMENT=int", "-DFROM_COMMAND_LINE=3", "-DWHITE=255"]


def weight(source: Path) -> float:
    text = source.read_text()
    if "KB0001" in text or "\n//--- " in text:  # Clang refuses it as it is, or it is several files in one.
        return 0
    factors = [factor for header, factor in SLOW_HEADERS.items() if re.search(header, text, re.IGNORECASE)]
    return min(text.count(";"), 40) ** 0.5 * min(factors, default=1)


def copy_with_neighbours(original: Path, folder: Path) -> Path:
    """An -I for the neighbours would cost a new precompiled header each time."""
    folder /= original.parent.name
    folder.mkdir(exist_ok=True)
    for neighbour in [*original.parent.glob("*.h"), *original.parent.glob("*.cu")]:
        shutil.copy(neighbour, folder)
    return folder / original.name


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--then", choices=["explain", "build"], help="also run this on each source that is accepted")
    options = parser.parse_args()
    paths = (path.resolve() for folder in options.folders for path in folder.rglob("*.c[pu]*"))
    sources = sorted(path for path in paths if ".g." not in path.name and not path.name.startswith("main."))
    weights = [weight(source) for source in sources]

    def outcome(seed: int, folder: Path) -> str:
        chance = random.Random(seed)
        original = chance.choices(sources, weights)[0]
        source = copy_with_neighbours(original, folder)
        source.write_text(damage(original.read_text(), chance), errors="surrogateescape")
        arguments = [str(source), "--name", "damaged", "-o", "output", "--cache", "cache", *MACROS]
        arguments += ["--bind-all"] * ("__global__" in original.read_text())
        codes = error_codes(["generate", *arguments])
        if codes:
            return "refused by Clang" if codes & {"KB0001", "KB0002"} else "refused by the analysis"
        if options.then and error_codes([options.then, *arguments]):
            return "refused by the compiler"
        return "accepted"

    return run_seeds(options.first_seed, options.count, outcome)


if __name__ == "__main__":
    sys.exit(main())
