"""The steps of mapped_types.test, in its folder.

usage: mapped_types.py built LOG | checks BINDINGS | ran LOG
"""

import pathlib
import re
import sys

step, text = sys.argv[1], pathlib.Path(sys.argv[2]).read_text()


def comments(path):
    """Yields (line, whether only a run can tell, message) for each comment."""
    for number, line in enumerate(pathlib.Path(path).read_text().splitlines(), 1):
        if found := re.search(r" // (when run: )?(.*)", line):
            yield number, bool(found[1]), found[2]


near, far = list(comments("App/Program.cs")), list(comments("Library/Far.cs"))
assert near and far
if step == "checks":
    # The bindings stop at the first type that differs, so each of their checks is made on its own.
    print("static partial class Checks { static partial void All() {")
    for check in re.findall(r"global::KernelBind\.Interop\.MappedType\.Check<.*?\);", text, re.DOTALL):
        print(f"try {{ {check} }} catch (KernelBind.KernelException error) {{ Console.WriteLine(error.Message); }}")
    print("} }")
elif step == "built":
    errors = re.findall(r"(\w+\.cs)\((\d+),\d+\): error (\w+): (?:'.*?' cannot stand for '.*?': )?(.*) \[/", text)
    actual = {(int(line) if file == "Program.cs" else 0, code, message) for file, line, code, message in errors}
    expected = {(line, "KB5001", message) for line, when_run, message in near if not when_run}
    expected |= {(0, "KB5001", message) for _, _, message in far}
    assert actual == expected, (actual ^ expected, text)
else:
    actual = sorted(re.findall(r"cannot stand for '.*?': (.*)\.$", text, re.MULTILINE))
    assert actual == sorted(message for _, _, message in near + far), text
