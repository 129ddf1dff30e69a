"""Prints the totals of a lit report, with a line for everything that was skipped."""

import json
import re
import sys

TOTALS = re.compile(r"^# \| (\d+) passed, (\d+) failed, (\d+) skipped$", re.MULTILINE)
SKIPPED_CASE = re.compile(r"^# \| (.+) \.\.\. skipped: (.*)$", re.MULTILINE)


def count(test):
    """Returns (passed, failed, skipped). A test that runs a C# suite counts as that suite's cases."""
    name = test["name"].removeprefix("kernelbind :: ")
    if test["code"] == "EXCLUDED":
        return 0, 0, 0
    if test["code"] in ("UNSUPPORTED", "SKIPPED"):
        print(f"SKIP {name}: {test['output'].strip() or 'not run'}")
        return 0, 0, 1
    for case, reason in SKIPPED_CASE.findall(test["output"]):
        print(f"SKIP {case}: {reason}")
    cases = [[int(number) for number in found] for found in TOTALS.findall(test["output"])]
    passed, failed, skipped = (sum(case[k] for case in cases) for k in range(3))
    if test["code"] in ("PASS", "XFAIL"):
        return (passed, 0, skipped) if cases else (1, 0, 0)
    return passed, max(failed, 1), skipped


with open(sys.argv[1], encoding="utf-8") as report:
    counts = [count(test) for test in json.load(report)["tests"]]
print("{} passed, {} failed, {} skipped".format(*(sum(row[k] for row in counts) for k in range(3))))
