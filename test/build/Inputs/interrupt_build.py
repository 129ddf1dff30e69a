"""interrupt_build.py PRELOAD COMMAND...: fails each write and rename of a build of out/liblib.so, in turn."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

preload, *command = sys.argv[1:]
library = Path("out/liblib.so")

shutil.copytree("out", "before")
old = library.read_bytes()
subprocess.run(command, check=True)
new = library.read_bytes()
assert new != old


def attempt(how, step):
    """Returns whether the build failed. It may survive a full disk, where the write only makes the next one faster."""
    shutil.rmtree("out")
    shutil.copytree("before", "out")
    settings = {**os.environ, "LD_PRELOAD": preload, "FAIL_AT": str(step), how: "1"}
    run = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        assert run.returncode == -9 if how == "KILL" else "No space left on device" in run.stderr, run
        assert library.read_bytes() in (old, new), (how, step)
        subprocess.run(command, check=True, capture_output=True)
    assert library.read_bytes() == new, (how, step)
    assert not list(Path("out").rglob("*.draft")), (how, step)
    return run.returncode != 0


steps = next(step for step in itertools.count(1) if not attempt("KILL", step))
assert sum(attempt("FULL", step) for step in range(1, steps)) > 4
