"""same_results.py ROOT SUITE SEED APP: builds disguised copies of the run-time suite's kernels into the folder APP.

They can take the place of the libraries in SUITE, because the names that C# sees are kept.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from disguise import disguise, library_places

# By the folders of test/runtime/build.sh.
LIBRARIES = {
    "release": ["--name", "suite", "-DFROM_COMMAND_LINE=3"],
    "cuda_release": ["--name", "cuda_suite", "--bind-all", "--bind", "transpose<int, 16>", "--export", "library_name"],
    "amp_release": ["--name", "amp_suite"],
}


def main(root: Path, suite: Path, seed: int, app: Path) -> None:
    files = sorted((root / "test" / "runtime" / "kernels").iterdir())
    interfaces = [*suite.glob("kernels/*/*.g.h"), *suite.glob("kernels/*/*.exports.g.cpp")]
    kept = {name for file in interfaces for name in re.findall(r"\w+", file.read_text())}
    # The C names have the library's name as a prefix, and a suffix for each instantiation.
    kept |= {part for name in kept for part in parts(name)}
    library = library_places(root, files)
    headers = [file for file in files if file.suffix == ".h"]
    kept |= {name for header in headers for name in re.findall(r"\w+", header.read_text())}
    renamed = sum(len(disguise([file], Path("kernels"), library, kept, seed).old_names) for file in files)
    assert renamed > 100, f"only {renamed} names were changed"
    for folder, options in LIBRARIES.items():
        generated = suite / "kernels" / folder
        sources = [f"kernels/{file.name}" for file in files if (generated / f"{file.stem}.g.cpp").exists()]
        subprocess.run(["kernelbind", "build", *sources, *options, "--cuda", "off", "-o", folder], check=True)
        shutil.copy(Path(folder, f"lib{options[1]}.so"), app)


def parts(name: str) -> list[str]:
    words = name.split("_")
    return ["_".join(words[first:end]) for first in range(len(words)) for end in range(first + 1, len(words) + 1)]


main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
