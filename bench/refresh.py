#!/usr/bin/env python3
"""Puts the benchmarks' JSON results into the tables of docs/performance.md, and draws its chart again.

A comment above each table says where its last columns come from, as in `<!-- bench: gpu {0} / ILGPU | ... -->`: the
name of a benchmark row, which may leave out the size after a comma, and a contender. `{0}` is a line's first cell. A
cell gets kernelbind's speed-up over that contender, or the time if there is no speed-up, as for `kernelbind` itself. A
cell that has no result is left as it is, and is printed.
"""

import argparse
import json
import re
import statistics
from collections.abc import Iterable
from pathlib import Path

import chart
from report import format_time, three_digits

TABLE = re.compile(r"^(<!-- bench:([^>]*)-->\n\n.*\n.*\n)((?:\|.*\n)+)", re.MULTILINE)

# The text of a cell, by the name of the benchmark row in lower case and by the contender.
Figures = dict[tuple[str, str], str]


def read_figures(paths: Iterable[Path]) -> Figures:
    figures: Figures = {}
    for path in paths:
        report = json.loads(path.read_text())
        prefix = "one core: " if any(note.endswith(", 1 cores") for note in report["notes"]) else ""
        # Where kernelbind failed, the other contenders have times but no speed-ups.
        for row in (row for row in report["rows"] if "seconds" in row["results"][0]):
            for place, result in enumerate(row["results"]):
                key = (prefix + row["name"].lower(), result["contender"] if place else "kernelbind")
                if "speedup" in result:
                    figures[key] = f"{three_digits(result['speedup'])}x"
                elif "seconds" in result:
                    figures[key] = format_time(result["seconds"])
    return figures


def look_up(figures: Figures, source: str) -> str | None:
    row, contender = source.split(" / ")
    wanted = f"{row.lower()},"
    found = [text for (name, who), text in figures.items() if who == contender and f"{name},".startswith(wanted)]
    return found[0] if len(found) == 1 else None


def refresh_table(figures: Figures, columns: list[str], body: str) -> str:
    lines = [[cell.strip() for cell in line.split("|")[1:-1]] for line in body.splitlines()]
    for cells in lines:
        for place, column in enumerate(columns, start=-len(columns)):
            source = column.format(*cells).replace("`", "")
            if cells[0] == "geometric mean":
                mean = statistics.geometric_mean(chart.ratio(line[place]) for line in lines[:-1])
                cells[place] = f"{three_digits(mean)}x"
            elif figure := look_up(figures, source):
                cells[place] = figure
            elif cells[place]:
                print(f"not measured: {source}")
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path, nargs="+", help="files written with --json; a later one wins")
    figures = read_figures(parser.parse_args().results)

    def refreshed(table: re.Match[str]) -> str:
        return table[1] + refresh_table(figures, [column.strip() for column in table[2].split("|")], table[3])

    chart.PAGE.write_text(TABLE.sub(refreshed, chart.PAGE.read_text()))
    chart.main()


if __name__ == "__main__":
    main()
