"""compile_for_windows.py BUILD SCRATCH: compiles the tool's sources for Windows, with the flags of the build."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

build, scratch = map(Path, sys.argv[1:])
tool = Path(__file__).resolve().parents[3] / "tool"

# The toolchain's LLVM is configured for Linux, where its headers use POSIX's types.
(scratch / "llvm/Config").mkdir(parents=True, exist_ok=True)
(scratch / "llvm/Config/llvm-config.h").write_text("#include_next <llvm/Config/llvm-config.h>\n#undef LLVM_ON_UNIX\n")
clang = ["clang++", "--no-default-config", f"--config={build}/win-x64.cfg", "-std=c++20", "-O0", f"-I{scratch}"]
clang += ["-Wall", "-Wextra", "-Werror", "-Wno-unused-command-line-argument"]


def preprocessor_flags(command):
    words = shlex.split(command)
    system = [before + word for before, word in zip(words, words[1:]) if before == "-isystem"]
    return [word for word in words if word.startswith(("-D", "-I"))] + system


entries = json.loads((build / "compile_commands.json").read_text())
batches = {
    Path(entry["file"]): preprocessor_flags(entry["command"])
    for entry in entries
    if Path(entry["output"]).is_relative_to(build / "tool")
}
# Most of the time goes on Clang's headers, which all batches of the analysis share.
analysis = [batch for batch in batches if "kernelbind_analysis.dir" in batch.parts]
header = scratch / "clang.pch"
precompile = ["-fpch-instantiate-templates", "-xc++-header", tool / "analysis/source/clang.h", "-o", header]
subprocess.run([*clang, *batches[analysis[0]], *precompile], check=True)

failures = 0
for batch, flags in batches.items():
    shared = ["-include-pch", header] if batch in analysis else []
    # Generating code finds no more errors, so one batch is enough to show that it works.
    action = ["-c", "-o", scratch / "batch.obj"] if batch.name == "main.cpp" else ["-fsyntax-only"]
    failures += subprocess.call([*clang, *flags, *shared, *action, batch]) != 0

print(f"{len(batches)} batches, {failures} failed")
