"""held.py LOCK log|terminal COMMAND...: runs a build, and holds its lock until it says that it is compiling.

Prints all that the build wrote to its pipe or its terminal. <erase> stands for the codes that clear the line.
"""

import fcntl
import os
import pty
import re
import signal
import sys

lock_file, kind, *command = sys.argv[1:]
os.environ.pop("KERNELBIND_PROGRESS", None)
os.environ["TERM"] = "xterm"
signal.alarm(600)  # Ends the test of a build that never says it.
with open(lock_file, "w", encoding="utf-8") as lock:
    fcntl.lockf(lock, fcntl.LOCK_EX)
    if kind == "terminal":
        child, output = pty.fork()
    else:
        output, written = os.pipe()
        if (child := os.fork()) == 0:
            os.dup2(written, 1)
            os.dup2(written, 2)
        os.close(written)
    if child == 0:
        os.execvp(command[0], command)

    text = b""
    try:
        while piece := os.read(output, 4096):
            text += piece
            if b"kernelbind: compiling" in text:
                fcntl.lockf(lock, fcntl.LOCK_UN)
    except OSError:
        pass  # A terminal reports its end as an error.

print(re.sub(r"\x1b\[[?0-9;]*[a-zA-Z]|\r", "", text.decode().replace("\r\x1b[K", "<erase>")))
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
