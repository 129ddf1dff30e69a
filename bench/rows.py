"""The command line and the output of generation.py and rebuild.py, which follow the app's."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent

Json = dict[str, Any]


def verdict(text: str, met: bool | None) -> Json:
    """`met` is None for a target that was not measured."""
    return {"text": text, "isGoal": False} | ({} if met is None else {"met": met})


def compare(ours: Json, theirs: Json, most_time: float) -> None:
    """Gives `theirs` our speed-up, and the target that we take at most `most_time` times as long."""
    met = None
    if "seconds" in ours and "seconds" in theirs:
        theirs["speedup"] = theirs["seconds"] / ours["seconds"]
        met = ours["seconds"] <= most_time * theirs["seconds"]
    theirs["targets"].append(verdict(f"{most_time}x its time", met))


def print_result(result: Json) -> None:
    if "error" in result:
        print(f"  {result['contender']:16} FAILED: {result['error']}")
        return
    words = {True: "met", False: "MISSED", None: "not measured"}
    targets = "; ".join(f"{target['text']} {words[target.get('met')]}" for target in result["targets"])
    speedup = f"{result['speedup']:.2f}x" if "speedup" in result else ""
    memory = f"{result['peakBytes'] / 1e6:.0f} MB at peak" if "peakBytes" in result else ""
    print(f"  {result['contender']:16}{result['seconds'] * 1e3:7.0f} ms{memory:>22}{speedup:>9}  {targets}".rstrip())


def run_rows(description: str | None, measures: dict[str, Callable[[int], list[Json]]]) -> int:
    """Runs the rows that the command line selects, and returns the exit status."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--filter", default="", help="run only the rows whose name contains one of TEXT,...")
    parser.add_argument("--json", type=Path, help="add the rows to this file")
    parser.add_argument("--quick", action="store_true", help="take one sample")
    options = parser.parse_args()

    rows: list[Json] = []
    for name, measure in measures.items():
        if any(text in name for text in options.filter.lower().split(",")):
            print(name, flush=True)
            rows.append({"name": name, "bytes": 0, "results": measure(1 if options.quick else 5)})
            for result in rows[-1]["results"]:
                print_result(result)

    if options.json:
        report = json.loads(options.json.read_text()) if options.json.exists() else {"notes": [], "rows": []}
        measured = {row["name"] for row in rows}
        report["rows"] = [row for row in report["rows"] if row["name"] not in measured] + rows
        options.json.write_text(json.dumps(report, indent=2))
    return int(any("error" in result for row in rows for result in row["results"]))
