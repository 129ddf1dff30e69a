"""watch.py FOLDER TARGETS DOTNET: runs watch.test's project under dotnet watch, edits it, and checks what it prints."""

import os
import queue
import re
import signal
import subprocess
import sys
import threading
import time
from itertools import chain
from pathlib import Path

PATIENCE = 400
folder = Path(sys.argv[1])
lines: queue.Queue[str] = queue.Queue()
state: dict[str, int] = {}


def edit(name: str, old: str, new: str) -> None:
    text = (folder / name).read_text()
    assert old in text, f"{name} lacks {old}"
    (folder / name).write_text(text.replace(old, new))


def wait_for(pattern: str, restarts: bool | None = False) -> None:
    """Reads up to a line that matches. `restarts` says whether that must be from a new process; None allows both."""
    started, before = time.monotonic(), dict(state)
    while True:
        assert time.monotonic() < started + PATIENCE, f"no line has '{pattern}'; the last was {state}"
        line = lines.get(timeout=PATIENCE)
        assert line, "dotnet watch has ended"
        # The program's line may come in the middle of one of dotnet watch's.
        if figures := re.search("process=.*", line):
            now = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", figures[0])}
            assert now["steps"] == (state["steps"] + 1 if now["process"] == state.get("process") else 1), line
            state.update(now)
        else:
            print("   ", line.rstrip(), flush=True)
        if re.search(pattern, line):
            break
    assert restarts is None or (state["process"] != before.get("process")) == restarts, f"{before} became {state}"
    print(f"'{pattern}' after {time.monotonic() - started:.2f} s", flush=True)


def check() -> None:
    wait_for("native=101 managed=11", restarts=True)
    edit("step.cpp", "base + 1", "base + 2")
    wait_for("native=102")
    edit("my headers/base.h", "100", "200")
    wait_for("native=202")

    # The error is in a header that no good build has read.
    (folder / "more.h").write_text("constexpr int more = mistake;\n")
    edit("step.cpp", "KB_KERNEL", '#include "more.h"\nKB_KERNEL')
    wait_for(r"more\.h\(1,22\): error.*mistake")
    wait_for("old code is still running")
    edit("step.cpp", "base + 2", "base + more")
    wait_for("old code is still running")
    wait_for("native=202")
    edit("more.h", "mistake", "3")
    wait_for("native=203")

    edit("Managed.cs", "result[0] + 0", "result[0] + 1000")
    wait_for("managed=1011")
    edit("Managed.cs", "Helper() + 1", "Helper() + 2")
    wait_for("managed=1012")
    edit("Managed.cs", "=> 10", "=> 20")
    wait_for("managed=1022")
    edit("Managed.cs", "value + 0", "value + 100")
    wait_for("managed=1122")
    # This lambda's caller never returns, and so is never replaced.
    edit("Program.cs", "shown[i] = 1", "shown[i] = 2")
    wait_for("shown=2")

    edit("Managed.cs", "Helper() + 2", "Helper() + typo")
    wait_for(r"Managed\.cs\(\d+,\d+\): error.*typo")
    wait_for("managed=1122")
    edit("Managed.cs", "Helper() + typo", "Helper() + 2")
    edit("Managed.cs", "=> 20", "=> mistake")
    wait_for(r"Managed\.cs\(\d+,\d+\): error.*mistake")
    wait_for("managed=1122")
    edit("Managed.cs", "=> mistake", "=> new object().GetHashCode()")
    wait_for(r"Managed\.cs\(\d+,\d+\): error.*KB\d+")
    wait_for("managed=1122")
    edit("Managed.cs", "=> new object().GetHashCode()", "=> 30")
    wait_for("managed=1132")

    # The lambda captures another variable.
    edit("Managed.cs", "Helper() + 2", "Helper() + three")
    wait_for("managed=1133", restarts=True)

    edit("step.cpp", "int extra) {", "float extra) {\n  extra += 4;")
    wait_for("native=207", restarts=True)

    # A reload would lose the variable.
    edit("step.cpp", "{ return 0; }", "{ static int calls; return ++calls; }")
    edit("more.h", "3", "4")
    wait_for("native=208", restarts=None)
    edit("more.h", "4", "5")
    wait_for("native=209", restarts=True)


(folder / "Directory.Build.targets").write_text('<Project><Import Project="$(CheckoutTargets)" /></Project>')
watch = subprocess.Popen(
    [sys.argv[3], "watch"],
    cwd=folder,
    env={**os.environ, "CheckoutTargets": sys.argv[2], "DOTNET_ROOT": str(Path(sys.argv[3]).parent)},
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    stderr=subprocess.STDOUT,
    text=True,
    start_new_session=True,
)
threading.Thread(target=lambda: [lines.put(line) for line in chain(watch.stdout, [""])], daemon=True).start()
try:
    check()
finally:
    # The program would outlive dotnet watch.
    os.killpg(watch.pid, signal.SIGKILL)
