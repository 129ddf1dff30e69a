"""Prints what would tell that a folder's files were touched."""

import hashlib
import pathlib
import sys

for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    status = path.stat()
    digest = path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest()
    print(path.name, status.st_ino, status.st_mtime_ns, digest)
