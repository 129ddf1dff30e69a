"""added.py csharp|c|names RELEASED...: reads today's list, and prints what it adds to the released ones.

Fails if it lacks anything of theirs. A C# member counts only within its type, and a C declaration only as a whole and
under the same #if lines.
"""

import collections
import re
import sys


def csharp_entries(text):
    for line in text.splitlines():
        if not line.startswith(" "):
            owner = line
        yield (owner,) if line == owner else (owner, line)


def c_entries(text):
    conditions, pending = [], ""
    for line in text.splitlines():
        if line.startswith("#if"):
            conditions.append(line)
        elif line.startswith("#el"):
            conditions[-1] += "\n" + line
        elif line.startswith("#endif"):
            conditions.pop()
        else:
            pending += line + "\n"
            is_whole = line.startswith("#") or (line.endswith(";") and pending.count("{") == pending.count("}"))
            if is_whole or conditions[-1:] == ["#ifdef __cplusplus"]:
                yield *conditions, pending[:-1]
                pending = ""
    if pending:
        yield *conditions, pending[:-1]


def name_entries(text):
    return ((name,) for name in text.split())


def abi_version(entry):
    match = re.fullmatch(r"#define KB_ABI_VERSION (\d+)", entry[-1])
    return int(match[1]) if match else None


def print_added(kind, entries):
    """Prints them in the form that they are read in, each below its type or within its conditions."""
    shown = ()
    for entry in entries:
        context = entry[:-1] if kind == "c" else entry[:1] if kind == "csharp" else ()
        if context != shown:
            sys.stdout.write("#endif\n" * len(shown) if kind == "c" else "")
            sys.stdout.writelines(line + "\n" for line in context)
            shown = context
        if entry != context:
            print(entry[-1])
    sys.stdout.write("#endif\n" * len(shown) if kind == "c" else "")


def main(kind, *released_files):
    read = {"csharp": csharp_entries, "c": c_entries, "names": name_entries}[kind]
    today = list(read(sys.stdin.read()))
    missing = collections.Counter()
    for name in released_files:
        with open(name, encoding="utf-8") as file:
            # A later list names an earlier type again, above the members that it adds.
            missing += collections.Counter(each for each in read(file.read()) if len(each) > 1 or each not in missing)

    added = []
    for entry in today:
        if missing[entry] > 0:
            missing[entry] -= 1
        else:
            added.append(entry)
    print_added(kind, added)

    version = max(filter(None, map(abi_version, today)), default=0)
    lost = [entry for entry in missing.elements() if (abi_version(entry) or version) >= version]
    for entry in lost:
        print("released, and now changed or gone:", *entry, sep="\n", file=sys.stderr)
    return 1 if lost else 0


sys.exit(main(*sys.argv[1:]))
