"""What the runs of mutate.py and mutate_projects.py share: one call of the tool, and the count of the outcomes."""

import re
import subprocess
from collections import Counter
from pathlib import Path
from shutil import rmtree

# The limit is on the processor's time, so that a busy machine does not look like a hang.
LIMITS = ["prlimit", "--cpu=120", "--core=0", "--"]
WAIT_SECONDS = 1200


class Failure(Exception):
    pass


def error_codes(arguments: list[str]) -> set[str]:
    """Runs the tool, which must end with status 0, or with 1 and an error."""
    try:
        run = subprocess.run([*LIMITS, "kernelbind", *arguments], capture_output=True, timeout=WAIT_SECONDS)
    except subprocess.TimeoutExpired:
        raise Failure("hangs") from None
    messages = run.stderr.decode(errors="replace")
    codes = set(re.findall(r"(?s)error: .*?\[(KB\d+)\]", messages))
    if run.returncode != (1 if codes else 0) or re.search("(?i)internal error|please report|LLVM ERROR", messages):
        raise Failure(f"gives status {run.returncode}:\n{messages[-2000:]}")
    return codes


def run_seeds(first: int, count: int, outcome) -> int:
    """Calls outcome(seed, folder) for each seed, and returns an exit status. The folder of a failure is kept."""
    outcomes = Counter()
    for seed in range(first, first + count):
        folder = Path(f"seed{seed}")
        folder.mkdir(exist_ok=True)
        try:
            outcomes[outcome(seed, folder)] += 1
            rmtree(folder)
        except Failure as failure:
            outcomes["failed"] += 1
            print(folder, failure, flush=True)
    for name, times in sorted(outcomes.items()):
        print(times, name)
    return 1 if outcomes["failed"] else 0
