"""scaling.py SIZE [NAME...]: prints the processor's seconds for inputs of shapes.py at SIZE and at ten times SIZE.

The tool's times are of `generate` with warm precompiled headers, and the generator's are of a warm process. Each is the
best of a few runs. The last column leaves out the time for the size 1, which would hide a steep part.
"""

import resource
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

from shapes import SHAPES

RUNS = 2


def write(name: str, size: int) -> Path:
    folder = Path(f"{name}.{size}")
    folder.mkdir(exist_ok=True)
    with chdir(folder):
        Path(name).write_text(SHAPES[name](size))
    return folder / name


def used_by_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def tool_seconds(file: Path) -> float:
    extra = {".def": [file.with_suffix(".cpp")], ".cu": ["--bind-all"]}.get(file.suffix, [])
    before = used_by_children()
    subprocess.run(["kernelbind", "generate", file, *extra, "-o", file.parent / "out", "--cache", "cache"], check=True)
    return used_by_children() - before


def generator_seconds(files: list[Path]) -> list[float]:
    command = [Path(__file__).with_name("csharp.sh"), "time", *files]
    return [float(each) for each in subprocess.check_output(command).split()] if files else []


def main(size: int, names: list[str]):
    files = {name: [write(name, each) for each in (1, size, 10 * size)] for name in names}
    in_csharp = [file for name in names if name.endswith(".cs") for file in files[name]]
    known = dict(zip(in_csharp, generator_seconds(in_csharp)))
    print(f"{'':22}{1:8}{size:8}{10 * size:8}   ratio  growth")
    for name in names:
        least, usual, large = (known.get(file) or min(tool_seconds(file) for _ in range(RUNS)) for file in files[name])
        growth = (large - least) / (usual - least) if usual > least else float("nan")
        print(f"{name:22}{least:8.3f}{usual:8.3f}{large:8.3f}{large / usual:8.1f}{growth:8.1f}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:] or [name for name in SHAPES if name.startswith(("many_", "long_"))])
