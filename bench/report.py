#!/usr/bin/env python3
"""Prints the benchmarks' JSON results as a Markdown table, with the verdict on each target."""

import argparse
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def three_digits(value: float) -> str:
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}"


def format_time(seconds: float) -> str:
    for unit, scale in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= scale:
            return f"{three_digits(seconds / scale)} {unit}"
    return f"{three_digits(seconds / 1e-9)} ns"


def format_target(target: Json) -> str:
    missed = "not yet" if target["isGoal"] else "**missed**"
    verdict = {True: "met", False: missed, None: "not measured"}[target.get("met")]
    return f"{'goal ' if target['isGoal'] else ''}{target['text']}: {verdict}"


def cells(result: Json, traffic: int) -> list[str]:
    if "seconds" not in result:
        return [result["contender"], "failed" if "error" in result else "skipped", "", "", ""]
    return [
        result["contender"],
        format_time(result["seconds"]),
        three_digits(traffic / result["seconds"] / 1e9) if traffic else "",
        f"{three_digits(result['speedup'])}x" if "speedup" in result else "",
        "; ".join(map(format_target, result["targets"])),
    ]


def table(notes: list[str], rows: list[Json]) -> Iterator[str]:
    yield from (f"- {note}" for note in notes)
    yield ""
    yield "| Case | Contender | Median | GB/s | kernelbind's speed-up | Target |"
    yield "|---|---|--:|--:|--:|---|"
    for row in rows:
        for i, result in enumerate(row["results"]):
            yield f"| {' | '.join(['' if i else row['name'], *cells(result, row['bytes'])])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a file written with --json")
    options = parser.parse_args()

    report = json.loads(options.results.read_text())
    print("\n".join(table(report["notes"], report["rows"])))


if __name__ == "__main__":
    main()
