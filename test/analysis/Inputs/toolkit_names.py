"""toolkit_names.py TOOLKIT OURS: prints a source that uses each name which only the first preprocessed text has."""

import re
import sys
from pathlib import Path

# What the headers declare for their own use: helpers, guards, and the names of template parameters.
PRIVATE = re.compile(
    r"_[A-Z_].*|.*(__|_impl|_internal|Types)|__(internal|float_simpl|dv|local_warp|specialization|u128).*|"
    r"NV(CL)?_.*|(CIG|RESOURCE_ABI|IF|EXCLUDE)_.*|cl_.*|STD|THROWBADALLOC|UnaryFunction|all|any"
)


def global_names(text: str) -> set[str]:
    """The macros, enumerators and other names outside all bodies, of the files that are the toolkit's."""
    names: set[str] = set()
    is_toolkits = False
    brackets: list[bool] = []  # True for one whose contents are global, as an enum's are.
    statement: list[str] = []
    for line in text.splitlines():
        if line.startswith("# "):
            is_toolkits = "/targets/" in line
        elif is_toolkits and line.startswith("#"):
            names.update(re.findall(r"^#define (\w+)", line))
        elif is_toolkits:
            for token in re.findall(r'"(?:\\.|[^"\\])*"|\w+|[{}();]', line):
                if token in "{(":
                    brackets.append(token == "{" and ('"C"' in statement[-1:] or "enum" in statement[:2]))
                elif token in "})":
                    brackets.pop()
                elif token.isidentifier() and all(brackets):
                    names.add(token)
                statement = [] if token in "{};" else [*statement, token]
    return names


def main(toolkit: str, ours: str) -> None:
    names = global_names(toolkit) - set(re.findall(r"\w+", ours))
    public = sorted(name for name in names if not PRIVATE.fullmatch(name))
    assert len(public) > 2000, f"only {len(public)} names were found"
    print("__global__ void bound() {}")
    print(*(f"void use{k}() {{ {name}; }}" for k, name in enumerate(public)), sep="\n")


main(Path(sys.argv[1]).read_text(), Path(sys.argv[2]).read_text())
