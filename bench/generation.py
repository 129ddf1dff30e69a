#!/usr/bin/env python3
"""Times `kernelbind generate`: against Clang's bare parse of a typical source, and as the source grows.

Takes the app's options, and adds its rows to the app's JSON file. Needs the tool and clang++ on the PATH.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from rows import BENCH, Json, compare, run_rows, verdict

MOST_MEGABYTES = 500

KERNEL_FORMS = [
    """
/// Adds a multiple of x to y.
KB_KERNEL void add_{n}(kb::index<1> i, float a, kb::view<const float> x, kb::view<float> y) {{
  y[i] += a * x[i] + {n};
}}
""",
    """
inline float soften_{n}(float x) {{ return x / (1 + std::fabs(x) * {n}); }}

/// Softens each element through a helper.
KB_KERNEL void soften_all_{n}(kb::index<1> i, kb::view<const float> x, kb::view<float> y) {{
  y[i] = soften_{n}(x[i]);
}}
""",
    """
/// Sums a run of neighbours.
KB_KERNEL void smear_{n}(kb::index<2> i, kb::view<const int, 2> image, kb::view<int, 2> result, int radius) {{
  kb::require(radius >= 0);
  int sum = {n};
  for (int d = -radius; d <= radius; ++d) sum += image.clamped(i[0], i[1] + d);
  result[i] = sum;
}}
""",
]


@dataclass
class Contender:
    """A command and its measurements. Each run starts in an empty folder, so that every output is written."""

    name: str
    command: list[str]
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    error: str | None = None

    def run(self) -> None:
        if self.error:
            return
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            try:
                process = subprocess.Popen(self.command, cwd=folder, stdout=subprocess.DEVNULL)
            except OSError as error:
                self.error = str(error)
                return
            _, status, usage = os.wait4(process.pid, 0)
            self.seconds.append(time.perf_counter() - start)
        self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * 1024)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            self.error = f"exit status {process.returncode}"

    def result(self) -> Json:
        if self.error:
            return {"contender": self.name, "error": self.error, "targets": []}
        return {
            "contender": self.name,
            "seconds": statistics.median(self.seconds),
            "samples": len(self.seconds),
            "peakBytes": self.peak_bytes,
            "targets": [],
        }


def generator(name: str, source: Path) -> Contender:
    return Contender(name, ["kernelbind", "generate", str(source), "-o", "out"])


def write_source(folder: Path, kernels: int) -> Path:
    forms = (KERNEL_FORMS[n % len(KERNEL_FORMS)].format(n=n) for n in range(kernels))
    source = folder / f"many_{kernels}.cpp"
    source.write_text("#include <kernelbind/kernel.h>\n\n#include <cmath>\n" + "".join(forms))
    return source


def race(first: Contender, second: Contender, rounds: int, most_time: float) -> list[Json]:
    """Runs the two in turns. The first may take `most_time` times as long as the second."""
    for _ in range(rounds):
        first.run()
        second.run()
    ours, theirs = first.result(), second.result()
    compare(ours, theirs, most_time)
    return [ours, theirs]


def against_clang(rounds: int) -> list[Json]:
    source = BENCH / "kernels.cpp"
    parse = ["clang++", "-std=c++20", "-fsyntax-only", f"-I{BENCH.parent / 'runtime/include'}", str(source)]
    return race(generator("kernelbind", source), Contender("clang++ parse", parse), rounds, 1.5)


def scaling(rounds: int) -> list[Json]:
    with tempfile.TemporaryDirectory() as folder:
        large, small = (generator(f"{n:,} kernels", write_source(Path(folder), n)) for n in (1000, 100))
        results = race(large, small, rounds, 12)
    if not large.error:
        fits = large.peak_bytes <= MOST_MEGABYTES * 1e6
        results[0]["targets"].append(verdict(f"within {MOST_MEGABYTES} MB", fits))
    return results


ROWS: dict[str, Callable[[int], list[Json]]] = {
    "generation, a typical source": against_clang,
    "generation, 1,000 kernels": scaling,
}


if __name__ == "__main__":
    sys.exit(run_rows(__doc__, ROWS))
