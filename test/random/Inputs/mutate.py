"""mutate.py FIRST_SEED COUNT FOLDER...: feeds the tool damaged copies of the sources in the folders and below them.

It must end with status 0, or with 1 and an error. A source that crashes or hangs it is kept in the working folder.
"""

import os
import random
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shutil import rmtree

TOKEN = re.compile(r'//[^\n]*|"(?:\\.|[^"\n])*"|\s+|\d[\w.]*|\w+|<<<|>>>|::|\+\+|--|&&|\|\||[-+*/<>=!]=|.')
# Like for like often still compiles, and so reaches the analysis.
ALIKE = [
    group.split()
    for group in (
        "+ - * / % & | ^ ,",
        "= += -= *= /= ==",
        "< <= > >= == != && ||",
        "int unsigned float double char short long bool auto size_t float4 __half void",
        "const constexpr static inline volatile extern __shared__ __device__ __constant__",
        "KB_KERNEL KB_EXPORT __global__ __device__ __host__ static",
        "if while switch",
        "return break continue throw",
        "view texture writeonly_texture buffer index sum minimum",
    )
]
NUMBERS = ["0", "1", "2", "3", "4", "-1", "65536", "0x7fffffff", "0xffffffffffffffff", "1e39f"]


def replacement(tokens: list[str], at: int, chance: random.Random) -> str:
    token = tokens[at]
    near = [other for other in tokens[max(at - 60, 0) : at + 60] if other.isidentifier()] or ["x"]
    alike = [other for group in ALIKE if token in group for other in group]
    if chance.random() < 0.1:
        return chance.choice(["", f"{token} {token}", f"{token} {chance.choice(tokens)}"])
    if alike:
        return chance.choice(alike)
    if token[:1].isdigit():
        return chance.choice(NUMBERS)
    return chance.choice([chance.choice(near), f"({token})", f"(*&{token})", f"(true ? {token} : {token})"])


def change_token(text: str, chance: random.Random) -> str:
    tokens = TOKEN.findall(text) or [""]
    places = [k for k, token in enumerate(tokens) if not token.isspace() and not token.startswith("//")]
    likely = [k for k in places if tokens[k][:1].isdigit() or any(tokens[k] in group for group in ALIKE)]
    at = chance.choice(chance.choice([places, likely or places]) or [0])
    tokens[at] = replacement(tokens, at, chance)
    return "".join(tokens)


def change_statement(text: str, chance: random.Random) -> str:
    lines = text.split("\n")
    at = chance.choice([k for k, line in enumerate(lines) if line.endswith((";", "; }"))] or [0])
    line = lines.pop(at)
    forms = ["", line, line + line, f"[&] {{ {line} }}();", f"for (;;) {{ {line} }}", f"if (false) {{ {line} }}"]
    lines.insert(max(at + chance.choice([0, 0, 0, -2, -1, 1, 2]), 0), chance.choice(forms))
    return "\n".join(lines)


def outcome(seed: int, sources: list[Path]) -> str:
    chance = random.Random(seed)
    source = chance.choice(sources)
    text = source.read_text()
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        text = chance.choice([change_token, change_token, change_statement])(text, chance)
    folder = Path(f"seed{seed}")
    folder.mkdir(exist_ok=True)
    for neighbour in [*source.parent.glob("*.h"), *source.parent.glob("*.cu")]:
        (folder / neighbour.name).write_bytes(neighbour.read_bytes())
    (folder / source.name).write_text(text)

    command = ["kernelbind", "generate", str(folder / source.name), "--name", "damaged", "-o", str(folder)]
    command += ["--cache", threading.current_thread().name, "-DELEMENT=int", "-DFROM_COMMAND_LINE=3", "-DWHITE=255"]
    try:
        run = subprocess.run(command + ["--bind-all"] * (source.suffix == ".cu"), capture_output=True, timeout=120)
    except subprocess.TimeoutExpired:
        return f"{folder / source.name} hangs"
    codes = re.findall(rb"error: .*\[(KB\d+)\]", run.stderr)
    if run.returncode != 0 and (run.returncode != 1 or not codes):
        print(f"{folder / source.name} gives status {run.returncode}", flush=True)
        return "crashed"
    rmtree(folder)
    return "accepted" if run.returncode == 0 else "refused by Clang" if b"KB0001" in codes else "refused by the tool"


def main(seeds: range, folders: list[str]) -> int:
    paths = (path.resolve() for folder in folders for path in Path(folder).rglob("*.c[pu]*"))
    sources = sorted(path for path in paths if ".g." not in path.name and not path.name.startswith("main."))
    with ThreadPoolExecutor(os.cpu_count(), "cache") as pool:
        outcomes = list(pool.map(lambda seed: outcome(seed, sources), seeds))
    print(*(f"{outcomes.count(each)} {each}" for each in sorted(set(outcomes))), sep="\n")
    return 0 if all(each.startswith(("accepted", "refused")) for each in outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(range(int(sys.argv[1]), int(sys.argv[1]) + int(sys.argv[2])), sys.argv[3:]))
