#!/usr/bin/env python3
"""Times the way from editing a kernel to running it again, against the same with the system's compilers.

Takes the app's options, and adds its rows to the app's JSON file. Needs the toolchain and the built tool.
"""

import itertools
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.sax.saxutils import quoteattr

from rows import BENCH, Json, compare, run_rows

MOST_TIME = 0.33

PROBE = "#include <kernelbind/kernel.h>\nKB_KERNEL void probe(kb::index<1> i, kb::view<int> x) {{ x[i] = {}; }}\n"
PROGRAM = "int[] x = [0];\nKernels.Probe(x);\nConsole.Write(x[0]);\n"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <KernelCuda>{cuda}</KernelCuda>
  </PropertyGroup>
  <ItemGroup><Kernel Include="kernels.cpp" /></ItemGroup>
  <Import Project={targets} />
</Project>
"""


class Workspace:
    """An app whose one source is `base` and a kernel that each edit changes."""

    def __init__(self, folder: Path, base: str, cuda: str) -> None:
        self.folder, self.base, self.cuda = folder, base, cuda
        self.versions = itertools.count()
        targets = quoteattr(str(BENCH.parent / "msbuild/Checkout.targets"))
        (folder / "App.csproj").write_text(PROJECT.format(cuda=cuda, targets=targets))
        (folder / "Program.cs").write_text(PROGRAM)
        self.edit()
        self.build("built-in")
        self.build("system")
        self.run("dotnet", "build", "-c", "Release")

    def run(self, *command: str) -> str:
        process = subprocess.run(command, cwd=self.folder, check=False, stdout=subprocess.PIPE, text=True)
        if process.returncode != 0:
            sys.exit(f"{process.stdout}error: {' '.join(command)} failed")
        return process.stdout

    def edit(self) -> None:
        self.version = next(self.versions)
        (self.folder / "kernels.cpp").write_text(self.base + PROBE.format(self.version))

    def build(self, compiler: str) -> None:
        options = ["--cuda", self.cuda, "--compiler", compiler]
        self.run("kernelbind", "build", "kernels.cpp", "-o", f"obj/{compiler}", *options)

    def run_app(self) -> None:
        if self.run("dotnet", "run", "-c", "Release", "--no-restore").split()[-1] != str(self.version):
            sys.exit("error: the app ran a stale kernel")


def seconds(action: Callable[[], None]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure(source: str | None, cuda: str, rounds: int) -> list[Json]:
    """`dotnet run` is timed with and without an edit: the difference is what the edit costs there."""
    times: dict[str, list[float]] = {"kernelbind": [], "system compiler": [], "dotnet run": [], "with no edit": []}
    with tempfile.TemporaryDirectory() as folder:
        app = Workspace(Path(folder), (BENCH / source).read_text() if source else "", cuda)
        for _ in range(rounds):
            app.edit()
            times["kernelbind"].append(seconds(partial(app.build, "built-in")))
            times["system compiler"].append(seconds(partial(app.build, "system")))
            times["dotnet run"].append(seconds(app.run_app))
            times["with no edit"].append(seconds(app.run_app))

    results: list[Json] = [
        {"contender": name, "seconds": statistics.median(samples), "samples": rounds, "targets": []}
        for name, samples in times.items()
    ]
    ours, system = results[:2]
    compare(ours, system, MOST_TIME)
    return results


def main() -> int:
    back_ends = {"no cuda": "off"}
    if shutil.which("nvcc"):
        back_ends["with cuda"] = "required"
    sources = {"a typical source": "kernels.cpp", "one kernel": None}
    return run_rows(
        __doc__,
        {
            f"rebuild, {size}, {back_end}": partial(measure, source, cuda)
            for size, source in sources.items()
            for back_end, cuda in back_ends.items()
        },
    )


if __name__ == "__main__":
    sys.exit(main())
