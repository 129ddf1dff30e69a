"""Runs a command, prints both its outputs, and fails unless it exits with the given status."""

import subprocess
import sys

status = subprocess.run(sys.argv[2:], stderr=subprocess.STDOUT, check=False).returncode
assert status == int(sys.argv[1]), f"the status was {status}"
