"""interrupt.py PRELOAD COMMAND...: fails each write and rename of a command that writes to out/, in turn."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

preload, *command = sys.argv[1:]
out = Path("out")


def files():
    return {path.name: path.read_bytes() for path in out.iterdir()}


def restore(contents):
    shutil.rmtree(out)
    out.mkdir()
    for name, data in contents.items():
        (out / name).write_bytes(data)


def check_recovery():
    subprocess.run(command, check=True)
    assert files() == new, sorted(files())


old = files()
subprocess.run(command, check=True)
new = files()
changed = sum(old.get(name) != data for name, data in new.items())

for how in ("KILL", "FULL"):
    for step in itertools.count(1):
        restore(old)
        settings = {**os.environ, "LD_PRELOAD": preload, "FAIL_AT": str(step), how: "1"}
        run = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
        if run.returncode == 0:
            break
        left = files()
        if how == "KILL":
            assert run.returncode == -9, run
            left = {name: data for name, data in left.items() if not name.startswith(".")}
        else:
            assert run.returncode == 1 and "cannot write this file: No space left on device" in run.stderr, run
        assert all(data in (old.get(name), new.get(name)) for name, data in left.items()), (how, step)
        assert left == old or step > changed, "a file changed before all were written"
        assert left.get("deps") != new["deps"], "a build would take the output for complete"
        if how == "KILL" or left != old:
            check_recovery()
    assert step > 2 * changed >= 8, (step, changed)

restore(old)
out.chmod(0o555)
obeying_permissions = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.getuid() == 0)
run = subprocess.run(obeying_permissions + command, capture_output=True, text=True, check=False)
out.chmod(0o755)
assert run.returncode == 1 and "cannot write this file: Permission denied" in run.stderr and files() == old, run
check_recovery()
