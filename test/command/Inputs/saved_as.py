"""Copies a folder's files as another editor would have saved them."""

import pathlib
import sys

source, target, encoding, newline = sys.argv[1:]
pathlib.Path(target).mkdir()
for path in pathlib.Path(source).iterdir():
    text = path.read_text(encoding="utf-8").replace("\n", {"lf": "\n", "crlf": "\r\n"}[newline])
    pathlib.Path(target, path.name).write_bytes(text.encode(encoding))
